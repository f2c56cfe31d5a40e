"""A virtual table, virtual players and virtual devices around the real loop."""
