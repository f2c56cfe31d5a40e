"""Videos that were dropped on the home page: kept on the disk, and transcribed one by one in the background."""
