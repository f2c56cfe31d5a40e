"""`gammoneye transcribe`: referee recordings and write their matches."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import cv2
import typer
from rich.progress import Progress

from controller.cli import match_options, transcript_text
from controller.cli.consoles import messages
from controller.cli.corners import CornersOption, parse_corners
from controller.cli.exporting import match_file
from controller.cli.options import LengthOption
from controller.cli.refusal import EXIT_UNUSABLE, Refusal
from controller.devices.awake import kept_awake
from controller.devices.video import VideoError
from controller.feedback.language import language
from controller.feedback.wording import time_text
from controller.library.journal import JournalError
from controller.library.paths import find_paths
from controller.match.details import MatchDetails
from controller.match.events import MatchStarted
from controller.match.transcript import as_json
from controller.record.export import ExportError, check_output, save
from controller.rules import Score, Terms
from controller.stopping import EXIT_INTERRUPTED, stop_request
from controller.table.match.openings import opening_events
from controller.table.orders import NewMatch
from controller.table.settings import Settings
from controller.table.settings_file import SettingsError, load_settings
from controller.transcribing.folder import Finished, FolderJob, FolderRun, jobs_in, numbered
from controller.transcribing.outputs import Outputs
from controller.transcribing.request import Transcript, TranscriptionError, TranscriptionRequest
from controller.transcribing.transcription import Transcription

MOST_JOBS = 8
"""Recordings at once, unless told otherwise. Each takes a core and some 250 to 350 MB."""


def _text(metavar: str, help: str, panel: str, *names: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel)
    return option


def _switch(name: str, help: str, panel: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(name, help=help, rich_help_panel=panel)
    return option


def command(
    videos: Annotated[
        list[Path], typer.Argument(metavar="VIDEO", help="A recording, in one file or several; or a folder of them.")
    ],
    length: LengthOption = None,
    output: Annotated[
        list[Path] | None,
        typer.Option("--output", "-o", help="Write a .mat, .sgf, .html, .json or .zip file. May be repeated."),
    ] = None,
    as_data: Annotated[bool, typer.Option("--json", help="Print each match as one line of JSON.")] = False,
    analysis: Annotated[bool, typer.Option(help="Add GNU Backgammon's analysis to an HTML report.")] = False,
    light: Annotated[str, _text("NAME", "The player with the lighter checkers.", "Match")] = "",
    dark: Annotated[str, _text("NAME", "The player with the darker checkers.", "Match")] = "",
    score: Annotated[str | None, _text("L-D", "Light's and dark's points when the recording begins.", "Match")] = None,
    start: Annotated[str | None, _text("XGID", "The position at which it begins. X is light.", "Match")] = None,
    event: Annotated[str, _text("TEXT", "The tournament, for the match file.", "Match")] = "",
    round_: Annotated[str, _text("TEXT", "Its round.", "Match", "--round")] = "",
    site: Annotated[str, _text("TEXT", "Where it was played.", "Match")] = "",
    date: Annotated[str, _text("YYYY-MM-DD", "The day of play; else the one that the camera noted.", "Match")] = "",
    transcriber: Annotated[str, _text("NAME", "Who checks the record.", "Match")] = "",
    no_cube: Annotated[bool, _switch("--no-cube", "Played without the doubling cube.", "Rules")] = False,
    no_crawford: Annotated[bool, _switch("--no-crawford", "Played without the Crawford rule.", "Rules")] = False,
    post_crawford: Annotated[bool, _switch("--post-crawford", "At --score, Crawford is past.", "Rules")] = False,
    jacoby: Annotated[bool, _switch("--jacoby", "For money, gammons count only after a double.", "Rules")] = False,
    no_beavers: Annotated[bool, _switch("--no-beavers", "For money, beavers are not allowed.", "Rules")] = False,
    nackgammon: Annotated[bool, _switch("--nackgammon", "Games begin with four checkers back.", "Rules")] = False,
    from_: Annotated[str, _text("TIME", "Begin here: seconds or h:mm:ss.", "Recording", "--from")] = "0",
    to: Annotated[str | None, _text("TIME", "End here.", "Recording")] = None,
    split: Annotated[bool, _switch("--split", "Begin a new match after match point.", "Recording")] = False,
    afresh: Annotated[
        bool, _switch("--afresh", "Begin again, and store a new match beside any earlier one.", "Recording")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="For a folder: recordings at once.", rich_help_panel="Recording")
    ] = None,
    corners: CornersOption = None,
) -> None:
    """Referee recorded matches: check every turn, and write match files and reports."""
    rules = Terms(0, not no_cube, not no_crawford, jacoby, not no_beavers, nackgammon=nackgammon)
    points = None if score is None else match_options.parse_score(score)
    details = match_options.checked_details(MatchDetails(event, round_, site, date, transcriber))
    try:
        for path in output or ():
            check_output(path)
        started = _opening(length, rules, points, start, light, dark, post_crawford=post_crawford)
        request = TranscriptionRequest(
            tuple(videos),
            replace(started, details=details),
            match_options.parse_time("--from", from_),
            None if to is None else match_options.parse_time("--to", to),
            split,
            parse_corners(corners) if corners else None,
        )
        if request.stop is not None and request.stop <= request.start:
            raise Refusal("--to must be later than --from.")
        if not any(map(_is_folder, videos)):
            _one_recording(request, output or (), as_data=as_data, analysed=analysis, resume=not afresh)
        elif len(videos) > 1:
            raise Refusal("give either one folder, or the files of one recording.")
        elif output or analysis or score or start or request.start or to:
            raise Refusal(
                f"{videos[0]} is a folder, and each recording in it gets a .mat file beside it. "
                "-o, --analysis, --score, --start, --from and --to are for one recording."
            )
        else:
            _folder(request, jobs or min(cv2.getNumberOfCPUs(), MOST_JOBS), as_data=as_data, resume=not afresh)
    except (VideoError, SettingsError, JournalError, ExportError, TranscriptionError) as error:
        raise Refusal(str(error)) from None


def _is_folder(path: Path) -> bool:
    with suppress(OSError):  # Opening it as a video names the cause.
        return path.is_dir()
    return False


def _opening(
    length: int | None, rules: Terms, score: Score | None, start: str | None, *names: str, post_crawford: bool
) -> MatchStarted:
    light, dark = names
    if start is not None:
        situation = match_options.starting_situation(start, length, rules, score, post_crawford=post_crawford)
        match, order = situation.match, NewMatch(light=light, dark=dark, start=situation)
    elif length is not None:
        terms = replace(rules, length=length)
        match = match_options.starting_match(terms, score or Score(), post_crawford=post_crawford)
        order = NewMatch(terms, light, dark)
    else:
        raise Refusal("give the match's length, such as --length 7, or --length 0 for a money session.")
    started = opening_events(order, Settings())[0]
    assert isinstance(started, MatchStarted)
    return replace(started, match=match)


def _one_recording(
    request: TranscriptionRequest, outputs: Sequence[Path], *, as_data: bool, analysed: bool, resume: bool
) -> None:
    settings, unnamed = load_settings(), Outputs(find_paths().transcribing, request.videos)
    transcript = _watch(request, settings, resume=resume)
    if not transcript.finished:
        messages.print(f"Interrupted. {transcript_text.what_was_kept(transcript)} {_going_on(resume)}")
        raise typer.Exit(EXIT_INTERRUPTED)
    for match in transcript.matches:
        if as_data:
            print(json.dumps(as_json(match.state)))
        else:
            transcript_text.print_verdicts(match.state, language(settings.language))
    for line in transcript_text.advice(transcript):
        messages.print(line)
    if not transcript.stored:
        messages.print(_not_stored())
    for index, match in enumerate(transcript.matches):
        for wanted in (numbered(output, index) for output in outputs):
            content = match_file(wanted, match.number, match.events, analysed=analysed)
            if index:
                path = unnamed.write(wanted, content)
            else:
                save(path := wanted, content)
            messages.print(f"Wrote {_place(path, wanted)}.")
    if not transcript.stored:
        raise typer.Exit(EXIT_UNUSABLE)


def _going_on(resume: bool) -> str:
    return f"The same command{'' if resume else ' without --afresh'} goes on from there."


def _place(path: Path, wanted: Path) -> str:
    return str(path) if path == wanted else f"{path}, as {wanted.name} is another file"


def _not_stored() -> str:
    return (
        f"{find_paths().journal} cannot be written, so the match is not stored. Make room on its disk, and try again."
    )


def _watch(request: TranscriptionRequest, settings: Settings, *, resume: bool) -> Transcript:
    cv2.setNumThreads(max(1, cv2.getNumberOfCPUs() - 1))  # The decoder needs a core.
    with (
        kept_awake(screen=False),
        stop_request() as stop,
        closing(Transcription(request, find_paths(), settings.storage.evidence_mb, resume=resume)) as transcription,
    ):
        if transcription.resumed:
            messages.print(f"Going on from {time_text(transcription.reached)}. --afresh would begin again.")
        end = min(filter(None, (request.stop, transcription.footage.length)), default=None)
        with Progress(console=messages, transient=True, refresh_per_second=2) as progress:
            task = progress.add_task("Watching", total=end and end - request.start)

            def go_on(t: float) -> bool:
                progress.update(task, completed=t - request.start)
                return not stop.is_set()

            return transcription.run(go_on)


def _folder(request: TranscriptionRequest, workers: int, *, as_data: bool, resume: bool) -> None:
    every = jobs_in(request.videos[0])
    jobs = []
    for job in every:
        if reason := job.why_skipped(find_paths()):
            messages.print(f"{job.video.name}: skipped, as {reason}.")
        else:
            jobs.append(job)
    counts = Counter[str]()
    with (
        kept_awake(screen=False),
        stop_request() as stop,
        Progress(console=messages, transient=True, refresh_per_second=2) as progress,
    ):
        task = progress.add_task("Transcribing", total=len(jobs))
        run = FolderRun(request, find_paths(), load_settings().storage.evidence_mb, resume)
        for job, result in run.transcribe(jobs, workers, stop):
            progress.advance(task)
            if isinstance(result, str):
                counts["failed"] += 1
                messages.print(f"Failed: {result}")
            elif not result.transcript.finished:
                messages.print(f"{job.video.name}: interrupted. {transcript_text.what_was_kept(result.transcript)}")
            else:
                counts["transcribed" if result.transcript.stored else "failed"] += 1
                _tell_of(job, result, as_data=as_data)
    left = len(jobs) - counts.total()
    tally = f"{counts['transcribed']} transcribed, {len(every) - len(jobs)} already done, {counts['failed']} failed"
    messages.print(f"{tally}, {left} left. {_going_on(resume)}" if left else f"{tally}.")
    if left or counts["failed"]:
        raise typer.Exit(EXIT_INTERRUPTED if left else EXIT_UNUSABLE)


def _tell_of(job: FolderJob, result: Finished, *, as_data: bool) -> None:
    for index, (match, file) in enumerate(zip(result.transcript.matches, result.files, strict=True)):
        place = _place(Path(file.name), Path(numbered(job.output, index, job.separator).name))
        messages.print(f"{job.video.name}: wrote {place}: {transcript_text.summary(match)}.")
        if as_data:
            print(json.dumps({"file": str(file), **as_json(match.state)}), flush=True)
    for line in transcript_text.advice(result.transcript):
        messages.print(f"  {line}")
    if not result.transcript.stored:
        messages.print(f"  {_not_stored()} Delete {job.output.name} first.")
