"""Pictures in, observations out. Knows no rules."""
