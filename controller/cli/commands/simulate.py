"""`gammoneye simulate`: the whole program on a virtual table."""

import json
import secrets
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from controller.cli.consoles import messages, results
from controller.cli.options import HostOption, LengthOption, TournamentOption, given
from controller.cli.refusal import Refusal
from controller.feedback.findings import finding_lines
from controller.feedback.language import Language, language
from controller.feedback.names import named_in
from controller.feedback.wording import event_text, time_text
from controller.formats import FormatError, read_match
from controller.match.transcript import as_json
from controller.simulation.headless import referee_from_pixels
from controller.simulation.marking import mark
from controller.simulation.players import play_match, short_game
from controller.simulation.recorder import Recorder, RecorderError
from controller.simulation.script import Script, script_of
from controller.stopping import stop_request, wait_for
from controller.table.settings_file import SettingsError, load_settings
from vision.frame import Frame

USUAL_LENGTH = 3
"""The length of a match between virtual players."""
MOST_TABLES = 16
"""The most tables in a rehearsal.

Each draws and reads its own pictures, and with too few cores they all play more slowly.
"""


def command(
    match: Annotated[Path | None, typer.Option(metavar="FILE", help="Act out this .mat, .sgf or .xg file.")] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, help="Let virtual players, who sometimes err, play a match.")
    ] = None,
    length: LengthOption = None,
    headless: Annotated[
        bool, typer.Option("--headless", help="No browser: run at full speed and print the verdicts.")
    ] = False,
    as_data: Annotated[bool, typer.Option("--json", help="With --headless, print the match as JSON.")] = False,
    record: Annotated[Path | None, typer.Option(metavar="VIDEO", help="Save the camera's frames.")] = None,
    tournament: TournamentOption = False,
    tables: Annotated[
        int | None,
        typer.Option(
            min=1, max=MOST_TABLES, help="Rehearse an event: a hall, and this many tables of virtual players."
        ),
    ] = None,
    host: HostOption = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Of the web page; 0 takes any free one.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in the web browser.")] = True,
) -> None:
    """Play on a virtual table in the browser. The referee sees only drawn camera pictures, as it would real ones."""
    if as_data and not headless:
        raise Refusal("--json prints a match that has been played out. Add --headless.")
    if tournament and headless:
        raise Refusal("--tournament is about the page and the devices, and --headless has neither. Leave one out.")
    if tables and (headless or match or record):
        raise Refusal(
            "--tables plays the matches that you assign in the hall. Leave out --headless, --match and --record."
        )
    script = None if tables else _script(match, seed, length, headless)
    web = {"enabled": True, "host": host or "127.0.0.1", "port": port}
    overrides = given(web=web, tournament={"enabled": tournament or None}, match={"length": length})
    try:
        with ExitStack() as stack:
            on_frame = stack.enter_context(closing(Recorder(record))).write if record else lambda _: None
            if tables:
                _rehearse(stack, tables, seed or 0, overrides, browser)
            elif script and headless:
                _headless(script, seed or 0, on_frame, as_data, language(load_settings().language))
            else:
                _serve(overrides, bool(host), script=script, seed=seed or 0, on_frame=on_frame, browser=browser)
    except (RecorderError, SettingsError) as error:
        raise Refusal(str(error)) from error


def _script(match: Path | None, seed: int | None, length: int | None, headless: bool) -> Script | None:
    """The match that virtual players act out, or None if the playing is left to the visitor."""
    if match is None:
        if seed is not None or (headless and length is not None):
            return play_match(seed or 0, USUAL_LENGTH if length is None else length)
        return short_game() if headless else None
    try:
        replay = read_match(match)
    except FormatError as error:
        raise Refusal(str(error)) from error
    record = replay.record
    for line in finding_lines(language(load_settings().language), replay):
        messages.print(line)
    if length not in (None, record.terms.length):
        raise Refusal(f"{match} has its own length, {record.terms.length}. Leave --length out.")
    try:
        return script_of(record)
    except ValueError as error:
        raise Refusal(f"{match}: {error}, so there is nothing to act out.") from error


def _headless(script: Script, seed: int, on_frame: Callable[[Frame], None], as_data: bool, lang: Language) -> None:
    console, _ = messages if as_data else results, lang.gettext
    messages.print(_("Drawing a match, and refereeing it from the pixels alone."), style="dim")
    for event, state in referee_from_pixels(script, seed, on_frame):
        if line := event_text(lang, event, named_in(lang, state, ())):
            illegal = _("Illegal play.").removesuffix(".") in line
            console.print(f"{time_text(event.t):>6}  {line}", style="bold red" if illegal else "")
    marks = mark(script.truth, state)
    tally = _(
        "Against what was acted: {right} of {turns} turns right, {illegal_caught} of {illegal} illegal plays caught, "
        "{false_alarms} false alarms, {unsure} unsure.",
        **asdict(marks),
    )
    messages.print(tally, style="dim")
    if as_data:
        print(json.dumps(as_json(state)))


def _serve(overrides: dict[str, Any], host_given: bool, **table: Any) -> None:
    # The web framework takes seconds to load on a Pi, and a headless run has no use for it.
    from controller.cli.runs import Runs
    from controller.cli.virtual_table import open_virtual_table

    Runs(overrides, host_given=host_given).run(partial(open_virtual_table, **table))


def _rehearse(stack: ExitStack, tables: int, seed: int, overrides: dict[str, Any], browser: bool) -> None:
    from controller.hall.broker import BrokerError
    from controller.simulation.rehearsal import rehearsal
    from controller.web.serving.server import CannotListen
    from controller.web.site import open_in_browser

    settings, stopped = load_settings(overrides=overrides), stack.enter_context(stop_request())
    _ = language(settings.language).gettext
    chosen = settings.tournament.director_credential
    credential = chosen.get_secret_value() if chosen else secrets.token_hex(4)
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gammoneye-")))
    try:
        url = stack.enter_context(rehearsal(settings, tables, folder, credential, seed))
    except (BrokerError, CannotListen) as error:
        raise Refusal(str(error)) from error
    messages.print(_("To direct: {link}", link=f"{url}director"))
    if not chosen:
        messages.print(_("The credential for this rehearsal is {credential}", credential=credential))
    messages.print(_("Assign players or import pairings, and the tables play. Ctrl-C stops them and keeps nothing."))
    if browser:
        open_in_browser(f"{url}director")
    wait_for(stopped)
