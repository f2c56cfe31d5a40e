"""The `gammoneye` command."""
