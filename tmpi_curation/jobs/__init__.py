"""What the workers run. Only they import these modules, and with them the heavy libraries."""
