"""How a person gets GNU Backgammon on this system."""

import sys

_COMMANDS = {"linux": "sudo apt install gnubg", "darwin": "sudo port install gnubg"}
INSTALL_GNUBG = _COMMANDS.get(sys.platform, "gnu.org/software/gnubg")
