"""What both features stand on. Nothing here imports them."""
