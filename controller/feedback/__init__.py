"""What the table shows and says: wording, lights, sounds and the screen, as pure functions of a `View`."""
