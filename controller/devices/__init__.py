"""Drivers for the table's parts. Each talks through a wire that tests and the simulator can replace."""
