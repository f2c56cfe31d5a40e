"""The home page: dropped files, their videos, and the choice of a table."""
