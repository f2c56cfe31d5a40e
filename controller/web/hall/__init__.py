"""The hall's pages: every table of a tournament, the director's desk, and what is published afterwards."""
