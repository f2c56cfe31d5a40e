"""Observations and orders in, events out. Pure: time is passed in."""
