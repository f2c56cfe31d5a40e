"""The two streams of a command, in colour on a terminal. Players' names are never taken for markup."""

from rich.console import Console

results = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
messages = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)
