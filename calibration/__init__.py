"""Finds the board, learns the set and saves the profile."""
