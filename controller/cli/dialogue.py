"""Talks with the person at the table, if there is one."""

from collections.abc import Sequence

import typer


class Dialogue:
    """Unattended, it asks nothing, and every question gets None."""

    def __init__(self, *, attended: bool) -> None:
        self.attended = attended

    def say(self, text: str) -> None:
        typer.echo(text, err=True)

    def pause(self, text: str) -> None:
        """Says what is about to happen, and waits until the person is looking."""
        if self.attended:
            self.ask(f"{text} Press Enter.")
        else:
            self.say(text)

    def ask(self, question: str) -> str:
        answer = typer.prompt(question, default="", show_default=False, prompt_suffix=" ", err=True)
        return str(answer).strip().lower()

    def confirm(self, question: str) -> bool | None:
        return typer.confirm(question, default=True, err=True) if self.attended else None

    def choose(self, question: str, choices: Sequence[str]) -> str | None:
        """Takes any beginning that fits one choice alone."""
        while self.attended:
            answer = self.ask(f"{question} [{'/'.join(choices)}]")
            if len(fitting := [choice for choice in choices if choice.startswith(answer)]) == 1:
                return fitting[0]
        return None
