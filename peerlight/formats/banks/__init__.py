"""Question banks in and out. `recognition.read_bank` reads any of them, and `exporting.FORMATS` lists the writers."""
