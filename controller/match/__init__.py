"""The record of a match: its events, their stored form, the fold over them, and edits. It knows no camera."""
