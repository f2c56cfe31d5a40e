"""What is kept of a match: the journal, evidence pictures, and exports."""
