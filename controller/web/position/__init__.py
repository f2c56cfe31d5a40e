"""The page of one position, and what the pages say of GNU Backgammon's advice."""
