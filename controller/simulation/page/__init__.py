"""The simulator's page, which wraps a real table's pages."""
