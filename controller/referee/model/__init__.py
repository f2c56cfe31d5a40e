"""What the referee reasons with: the state of a table, the chances of things, and what a still would read."""
