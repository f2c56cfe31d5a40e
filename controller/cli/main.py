"""The entry point: assembles the subcommands and turns refusals into exit status 2."""

import gc
import importlib
import importlib.metadata
import io
import pkgutil
import sys
from functools import cache
from typing import Annotated

import typer

from controller.cli import commands
from controller.cli.refusal import EXIT_UNUSABLE, Refusal
from controller.engine import finding


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gammoneye {importlib.metadata.version('gammoneye')}")
        raise typer.Exit


def _gammoneye(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")] = False,
) -> None:
    """A camera that referees backgammon on an ordinary board."""


def build_app(wanted: str | None = None) -> typer.Typer:
    """The application. Naming the wanted subcommand spares importing the others, which takes seconds on a Pi."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_gammoneye)
    # A command that is one of Python's keywords has an underscore after its module's name.
    modules = {module.name.removesuffix("_"): module.name for module in pkgutil.iter_modules(commands.__path__)}
    for name in [wanted] if wanted in modules else modules:
        # An XGID without its prefix begins with a hyphen, and is no option.
        app.command(name, context_settings={"ignore_unknown_options": name == "plays"})(
            importlib.import_module(f"{commands.__name__}.{modules[name]}").command
        )
    return app


def _named_gnubg() -> str:
    """Read when gnubg is first wanted, as most commands never need it."""
    from controller.table.settings_file import SettingsError, named_gnubg

    try:
        return named_gnubg()
    except SettingsError as error:
        print(f"gammoneye: {error}", file=sys.stderr)
        return ""


def main() -> None:
    # The terminal's encoding may lack the letters of a name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    finding.ask_first(cache(_named_gnubg))
    gc.disable()  # Loading the libraries makes no garbage, and looking for some takes a sixth of the time.
    app = build_app(sys.argv[1] if len(sys.argv) > 1 else None)
    gc.enable()
    try:
        app()
    except Refusal as refusal:
        print(f"gammoneye: {refusal}", file=sys.stderr)
        sys.exit(EXIT_UNUSABLE)
