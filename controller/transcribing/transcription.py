"""Referees one recording: frames in, stored matches out."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace

import cv2

from controller.devices.video import Haste
from controller.feedback.wording import time_text
from controller.library.archive import Archive
from controller.library.journal import PATIENCE_S, Journal
from controller.library.paths import Paths
from controller.library.storing import Draft, Fate, store_once
from controller.match.events import Event, Filmed, GameEnded, GameStarted, MatchStarted
from controller.match.state import apply, fold
from controller.record.observations import stored_observations
from controller.referee.options import RECORDING, Options
from controller.referee.referee import Referee
from controller.rules import Match
from controller.transcribing.bookmark import Bookmark, Mark, seal
from controller.transcribing.footage import FRAMES_A_SECOND, Footage, printable
from controller.transcribing.request import (
    Cause,
    TranscribedMatch,
    Transcript,
    TranscriptionError,
    TranscriptionRequest,
)
from controller.transcribing.watching import GuardedTracker
from vision.frame import Frame
from vision.observation import Observation

LEAD_IN_S = 60.0
"""The most that a new match is shown of the time since the last one ended. A game may be noticed a few turns late."""
FASTEST_PLAY, FEWEST_CHANGES = 2.5, 6
"""Hands change fewer places than this a second, over a whole film in which more than a few change."""
EDGE_HIDDEN = "the edge of the board is hidden or cut off, so checkers at the bases of points may be missed"
SPEEDED_UP = "the film seems to be speeded up, so dice and turns are missed: give one that runs at its true speed"
OFFSET_ERROR_S = 0.1
"""A file that begins this near to where it was expected is not worth a correction in the record."""


class Transcription:
    """One run over a recording. It raises VideoError, JournalError and TranscriptionError. Close it afterwards."""

    def __init__(self, request: TranscriptionRequest, paths: Paths, evidence_mb: int, *, resume: bool = True) -> None:
        self.footage = Footage(request.videos)
        self._request = request
        if self.footage.length is not None and request.start >= self.footage.length:
            raise self._error(f"it ends at {time_text(self.footage.length)}, before --from. Give an earlier time.")
        self._archive = Archive(paths, evidence_mb, Journal(paths.journal, PATIENCE_S), pictures_aside=True)
        self._bookmark = Bookmark(paths.transcribing, request)
        self._earlier: list[TranscribedMatch] = []
        self._recent: deque[Observation] = deque(maxlen=round(LEAD_IN_S * FRAMES_A_SECOND))
        self._frame: Frame | None = None
        self.reached = request.start
        """The time up to which the recording has been refereed."""
        mark = self._bookmark.read() if resume else Mark(afresh=True)
        self._tracker = GuardedTracker(mark.profile, request.corners)
        self._done = self._stored_under(mark) if mark.finished else ()
        self.resumed = not mark.finished and self._still_ours(mark) and self._resume(mark.numbers)
        self._mark = mark if self._done or self.resumed else Mark(afresh=not resume)
        if not self.resumed:
            self._begin(self._first_event())

    def close(self) -> None:
        self._archive.close()
        self._bookmark.close()

    @property
    def numbers(self) -> tuple[int, ...]:
        """The numbers of the matches that have been stored so far."""
        return tuple(match.number for match in (*self._earlier, *self._in_hand()))

    def run(self, go_on: Callable[[float], bool], cores: int | None = None) -> Transcript:
        """`go_on` is given the time before each frame, and may interrupt. It uses every core, unless told how many."""
        if self._done:
            notes = tuple(_note(match.number, Fate.KNOWN, edited=False) for match in self._done)
            return Transcript(self._done, self.reached, finished=True, warnings=self._mark.warnings, notes=notes)
        start = self.reached + self.resumed / FRAMES_A_SECOND
        haste = Haste(cores or cv2.getNumberOfCPUs(), lambda: self._tracker.profile)
        with closing(self.footage.frames(start, self._request.stop, haste)) as frames:
            for frame in frames:
                if not go_on(frame.t):
                    return self._transcript(finished=False)
                self._see(frame)
        self._keep(self._referee.finish(self.reached))
        if self._archive.number is None and not self._earlier:
            self._bookmark.remove()
            raise self._error(*self._why_nothing_was_seen())
        return self._settled(self._transcript(finished=True))

    def _first_event(self) -> MatchStarted:
        started = self._request.started
        details = replace(started.details, date=started.details.date or self.footage.date)
        name = printable(self._request.videos[0].name)
        return replace(started, t=self._request.start, recording=name, details=details, sources=self.footage.sources)

    @property
    def _options(self) -> Options:
        """The referee's options. Only the first match can be under way when it is first seen."""
        return replace(RECORDING, joins_mid_game=not self._earlier)

    def _begin(self, started: MatchStarted) -> None:
        self._archive.number = None
        self._events: list[Event] = [started]
        self._sources = started.sources
        self._referee = Referee([started], self._options)

    def _resume(self, numbers: Sequence[int]) -> bool:
        """Referees the stored observations again, so that the turn in progress is picked up as if nothing had stopped.

        If they do not lead to the stored record, because it was edited or the program was killed, the referee starts
        from the record.
        """
        stored = [match for number in numbers if (match := self._archive.journal.match(number)) and not match.damaged]
        files = [source.path for source in self.footage.sources]
        if not stored or len(stored) < len(numbers) or [each.path for each in stored[-1].state.sources] != files:
            return False
        *earlier, last = stored
        self._earlier = [TranscribedMatch(match.number, match.events) for match in earlier]
        self._archive.number, self._events, self._sources = last.number, list(last.events), last.state.sources
        self.footage.trust(self._sources)
        self._referee = Referee(last.events[:1], self._options)
        replayed = list(last.events[:1])
        for observation in stored_observations(self._archive.evidence.folder_of(last.number)):
            replayed += self._referee.see(observation)
            self.reached = observation.t
        if replayed != [event for event in last.events if not isinstance(event, Filmed)]:
            self._referee = Referee(last.events, self._options)
            self.reached = max(event.t for event in last.events)
        return True

    def _see(self, frame: Frame) -> None:
        self._frame, self.reached = frame, frame.t
        self._archive.retry(frame.t)
        in_play = self._referee.state.under_way and not self.footage.just_after_a_join(frame.t)
        if observation := self._tracker.look(frame, in_play=in_play):
            # To the millisecond, as it is stored, so that a run that is resumed referees the very same times.
            observation = replace(observation, t=round(observation.t, 3))
            self._recent.append(observation)
            self._judge(observation)
            if self._referee.verified:
                self._tracker.confirm(self._referee.verified, frame.t)

    def _judge(self, observation: Observation) -> None:
        state = self._referee.state
        self._archive.observations.add(observation, self._referee.options)
        events = self._referee.see(observation)
        for index, event in enumerate(events if self._request.split else ()):
            if isinstance(event, GameStarted) and state.over:
                self._keep(events[:index])
                self._begin_next_match()
                return
            state = apply(state, event)
        self._keep(events)

    def _begin_next_match(self) -> None:
        """The same players on the same terms, from 0-0."""
        first = self._first_event()
        ended = max(event.t for event in self._events if isinstance(event, MatchStarted | GameEnded))
        lead_in = [observation for observation in self._recent if observation.t >= ended] or [self._recent[-1]]
        self._earlier += self._in_hand()
        self._begin(
            MatchStarted(
                lead_in[0].t,
                Match.starting(first.match.terms),
                first.light,
                first.dark,
                recording=first.recording,
                details=first.details,
                sources=first.sources,
            )
        )
        for observation in lead_in:
            self._judge(observation)

    def _keep(self, events: Sequence[Event]) -> None:
        if not events:
            return
        sources = self.footage.sources
        if any(abs(new.offset - old.offset) > OFFSET_ERROR_S for new, old in zip(sources, self._sources, strict=True)):
            events, self._sources = [Filmed(events[0].t, sources), *events], sources
        self._archive.keep(self._events, events, self._referee.state, self._frame)
        self._events += events
        self._move_bookmark([*self._earlier, *self._in_hand()])

    def _move_bookmark(self, matches: Sequence[TranscribedMatch], finished: str = "") -> None:
        numbers, profile = tuple(match.number for match in matches), self._tracker.profile
        afresh = self._mark.afresh
        self._bookmark.move(
            Mark(numbers=numbers, profile=profile, warnings=self._warnings(), afresh=afresh, finished=finished)
        )

    def _still_ours(self, mark: Mark) -> bool:
        """True unless a run with other names or terms has replaced the match that this request had begun."""
        stored = self._archive.journal.match(mark.numbers[0]) if mark.numbers else None
        first, asked = fold(stored.events[:1]) if stored else None, self._request.started
        return first is not None and (first.match, first.light, first.dark) == (asked.match, asked.light, asked.dark)

    def _stored_under(self, mark: Mark) -> tuple[TranscribedMatch, ...]:
        """The matches of a finished transcription as they now stand. None at all if one is gone or replaced."""
        stored = map(self._archive.journal.match, mark.numbers)
        matches = tuple(TranscribedMatch(match.number, match.events) for match in stored if match and not match.damaged)
        return matches if seal(matches) == mark.finished else ()

    def _in_hand(self) -> list[TranscribedMatch]:
        number = self._archive.number
        return [TranscribedMatch(number, tuple(self._events))] if number else []

    def _transcript(self, *, finished: bool) -> Transcript:
        self._archive.await_pictures()
        matches = [*self._earlier, *self._in_hand()]
        # Players often set the board up again after the last game, and then leave.
        if finished and self._earlier and not any(game.entries for game in matches[-1].state.games):
            self._archive.number = None
            self._archive.evidence.delete(empty := matches.pop().number)
            self._archive.journal.delete(empty)
        self._archive.journal.flush()
        if matches:
            self._move_bookmark(matches)
        return Transcript(tuple(matches), self.reached, finished, not self._archive.journal.trouble, self._warnings())

    def _settled(self, transcript: Transcript) -> Transcript:
        """Each match takes its place in the library, which may be that of a record made earlier."""
        if not transcript.stored:
            return transcript
        matches, notes, whole = list(transcript.matches), [], True
        archive = self._archive
        for index, match in enumerate(() if self._mark.afresh else transcript.matches):
            stored = store_once(archive.catalogue, Draft(match.number, self.reached, archive.let_go))
            number, edited = stored.match.number, stored.match.edited
            if stored.fate is Fate.REPLACED:
                archive.evidence.delete(number)
            if stored.fate is not Fate.NEW:
                archive.evidence.move(match.number, number)
                notes.append(_note(number, stored.fate, edited=edited))
            # Of a longer match that nobody has corrected, only the part that was asked for is given.
            kept = archive.journal.match(number) if edited or stored.fate in (Fate.NEW, Fate.REPLACED) else None
            matches[index], whole = TranscribedMatch(number, (kept or match).events), whole and kept is not None
        if whole:
            self._move_bookmark(matches, finished=seal(matches))
        else:
            self._bookmark.remove()
        return replace(transcript, matches=tuple(matches), notes=tuple(notes))

    def _warnings(self) -> tuple[str, ...]:
        found = [*self._mark.warnings, *self.footage.losses, *map(str, self._tracker.blind_spells)]
        if (since := self._tracker.edge_hidden_at) is not None:
            found.append(f"At {time_text(since)} {EDGE_HIDDEN}.")
        if faults := self._tracker.faults:
            found.append(f"{len(faults)} of the frames could not be read, the first at {time_text(faults[0])}.")
        return tuple(dict.fromkeys([*found, *[f"{SPEEDED_UP.capitalize()}."] * self._is_speeded_up]))

    @property
    def _is_speeded_up(self) -> bool:
        return self._referee.changes > max(FASTEST_PLAY * (self.reached - self._events[0].t), FEWEST_CHANGES)

    def _why_nothing_was_seen(self) -> tuple[str, Cause]:
        if self._tracker.profile is None:
            words = "no backgammon board was found in it. Film the whole board from above, or give --corners."
            return words, Cause.NO_BOARD
        if self._is_speeded_up:
            return f"{SPEEDED_UP}.", Cause.SPEEDED_UP
        if self._tracker.edge_hidden_at is not None:
            return f"{EDGE_HIDDEN}.", Cause.BLIND
        spells = self._tracker.blind_spells
        if 2 * sum(spell.until - spell.since for spell in spells) > self.reached - self._request.start:
            longest = max(spells, key=lambda spell: spell.until - spell.since)
            return f"most of it cannot be read. {longest}", Cause.BLIND
        if self._request.started.on_roll:
            words = "the position of --start. In the XGID, X must be the player with the lighter checkers."
        else:
            words = "a game being played. If it begins in mid-game, give that position as --start XGID."
        return f"it never shows {words}", Cause.NO_GAME

    def _error(self, words: str, cause: Cause = Cause.VIDEO) -> TranscriptionError:
        return TranscriptionError(f"{', '.join(map(str, self._request.videos))}: {words}", cause)


def _note(number: int, fate: Fate, *, edited: bool) -> str:
    if fate is Fate.REPLACED:
        return f"It takes the place of match {number}, an earlier record of it that nobody had corrected."
    kept = ", and its corrections, names and terms are kept" if edited else ""
    added = " What it lacked has been added." if fate is Fate.COMPLETED else ""
    return f"It is already stored as match {number}{kept}.{added} --afresh would make a new one."
