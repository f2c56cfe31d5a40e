"""GNU Backgammon as a subprocess: advice during play, and the analysis of a match."""
