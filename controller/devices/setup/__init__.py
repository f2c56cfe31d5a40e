"""What `doctor` and `calibrate` do with the parts: check them, try them out and map them."""
