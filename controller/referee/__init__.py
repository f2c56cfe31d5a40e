"""Observations and commands in, events out. Pure: time is passed in."""
