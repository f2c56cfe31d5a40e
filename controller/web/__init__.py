"""The pages for phones, spectators, the director and the simulator."""
