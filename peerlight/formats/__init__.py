"""Files and markup: bytes in, plain data out. No Django."""
