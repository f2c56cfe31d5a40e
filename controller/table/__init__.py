"""The one loop that every use of the product runs on, and the settings that assemble it."""
