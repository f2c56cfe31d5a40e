"""Everything that can happen at a table, and the one table that lists it."""
