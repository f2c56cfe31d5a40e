"""What is made of a match besides its events: evidence pictures, observations, reports and match files."""
