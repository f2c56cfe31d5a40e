"""The stored matches: where they lie, their journal, and how a match comes to be among them."""
