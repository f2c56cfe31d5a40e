"""Random events with random rulings. Run from the repository: `python -m benchmarks.event`.

Tables, referees, journals, publishers and the hall are real, and run on one thread with a broker in memory. Virtual
players are watched without pixels. After every step all that shows a result is compared. It exits with 1 at a fault.
"""

import csv
import io
import json
import logging
import re
import tempfile
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import typer

from calibration.tracker import BoardTracker
from controller.feedback.language import language
from controller.feedback.view import Role
from controller.formats import replay_text
from controller.hall.broker import Broker
from controller.hall.floor import ASK_AGAIN_S, Floor
from controller.hall.messages import Assignment, Message, parse
from controller.hall.publisher import Publisher
from controller.hall.results import as_csv
from controller.hall.store import Store
from controller.library.archive import Archive
from controller.library.paths import Paths
from controller.match import orders as edits
from controller.match.edits import edit
from controller.match.orders import Refused
from controller.match.state import MatchState
from controller.record.export import render
from controller.rules import OPENING, Side, Win, shifts
from controller.simulation.competitors import Competitors
from controller.simulation.hands import FRAME_S, Hands
from controller.simulation.sighting import SIZE, Sighting
from controller.table import orders
from controller.table.match.questions import question_for
from controller.table.settings import Settings
from controller.table.snapshot import Snapshot
from controller.table.table import Table
from controller.web.hall.director import all_matches
from controller.web.hall.publishing import EventPages, stem_of
from controller.web.hall.site import HallFeed
from controller.web.table.api import match_json
from controller.web.table.routes import page_order
from controller.web.table.view_json import alerts_json, table_json
from vision.frame import Frame
from vision.observation import Observation
from vision.profile import SEATINGS
from vision.synthetic.scene import Scene

Json = dict[str, Any]
EVENT = "Open"
ENGLISH = language()
BLANK = np.zeros((18, 32, 3), np.uint8)
ERRORS = 0.2
"""The share of plays that are illegal."""
STEPS = {"play": 30, "order": 26, "stale order": 14, "edit": 12, "assign": 6, "resume": 2, "sweep": 2, "flag": 2}
STEPS |= {"call": 1, "restart a table": 3, "restart the hall": 2}
"""How often each is taken. One step in ten is taken while the broker is away."""


class Disagreement(Exception):
    """What the check found."""


class Alarm(logging.Handler):
    """A table survives an error in its referee and only logs it. Here that is a fault."""

    def emit(self, record: logging.LogRecord) -> None:
        raise Disagreement(self.format(record))


class Result(NamedTuple):
    light: str
    dark: str
    length: int
    score: tuple[int, int]
    winner: str | None
    """A side."""
    ending: str


class Wire:
    """A broker that passes each message on as text, when it is told to."""

    def __init__(self) -> None:
        self.up = True
        self.plugs: list[Plug] = []
        self.waiting: deque[tuple[str, str]] = deque()

    def deliver(self) -> None:
        while self.waiting:
            topic, text = self.waiting.popleft()
            for plug in self.plugs:
                if topic in plug.topics or f"{topic.rpartition('/')[0]}/+" in plug.topics:
                    plug.hear(topic, parse(text.encode()))


class Plug(Broker):
    def __init__(self, wire: Wire) -> None:
        self._wire = wire

    @property
    def connected(self) -> bool:
        return self._wire.up

    def open(
        self,
        topics: Sequence[str],
        on_connect: Callable[[], object],
        on_message: Callable[[str, Message | None], object],
        farewell: tuple[str, Message] | None = None,
    ) -> None:
        self.topics, self.greet, self.hear = topics, on_connect, on_message
        self._wire.plugs.append(self)

    def send(self, topic: str, message: Message) -> None:
        if self._wire.up:
            self._wire.waiting.append((topic, message.model_dump_json()))

    def close(self) -> None:
        self._wire.plugs.remove(self)


class Eye(BoardTracker):
    """Reads the scene that it is given, in place of a picture."""

    def __init__(self) -> None:
        super().__init__()
        self.scene, self._sighting = Scene(()), Sighting()

    def look(self, frame: Frame) -> Observation:
        return self._sighting.look(frame.t, self.scene)


class Page(NamedTuple):
    """A director's page as it stood, with the match and the record behind it."""

    shown: Json
    number: int | None
    state: MatchState


class Station:
    """A table, its two players and its director."""

    def __init__(self, name: str, folder: Path, wire: Wire, luck: Random) -> None:
        self.name, self._paths, self._wire, self._luck = name, Paths(folder / name), wire, luck
        self._settings = Settings.model_validate(
            {
                "table": {"name": name},
                "match": {"length": 3},
                "hall": {"event": EVENT},
                "clock": {"enabled": luck.random() < 0.5},
                "tournament": {"enabled": True, "alerts": luck.choice(["silent", "at-once"])},
            }
        )
        self.hands = Hands(SIZE, OPENING, SEATINGS[0], luck)
        self.players = Competitors(self.hands, lambda: self.table.snapshot.view(Role.DIRECTOR), self.attempt, luck)
        self.pages: list[Page] = []
        self.switch_on()

    def switch_on(self) -> None:
        self.t, self.eye, self.archive = 1000.0, Eye(), Archive(self._paths)
        self.table = Table(self._settings, tracker=self.eye, archive=self.archive, now=self.t)
        self.publisher = Publisher(self._settings, self.archive.journal, self._paths, self.obey, Plug(self._wire))

    def close(self) -> None:
        self.publisher.close()
        self.table.close()

    def obey(self, order: orders.Order) -> Snapshot:
        self.table.obey(order, Role.DIRECTOR)
        return self.table.snapshot

    def attempt(self, order: orders.Order) -> None:
        with suppress(Refused):
            self.obey(order)

    def film(self, scenes: Iterable[Scene]) -> None:
        for self.eye.scene in scenes:
            self.t += FRAME_S
            self.table.see(Frame(self.t, BLANK))

    def page(self) -> Page:
        snapshot = self.table.snapshot
        return Page(alerts_json(snapshot.view(Role.DIRECTOR)), snapshot.match_id, self.table.state)

    def send(self, page: Page, message: Json) -> bool:
        """As the page does, saying yes to any question. True if one was asked."""
        order = orders.Considered(page_order(message, self._settings), orders.InView(**page.shown["in_view"]))
        asked = question_for(ENGLISH, self.table.snapshot, order) is not None
        self.attempt(order)
        return asked


class Event:
    def __init__(self, seed: int, tables: int, folder: Path) -> None:
        self.luck, self.wire, self.folder, self.now = Random(seed), Wire(), folder, 0.0
        self.counts: Counter[str] = Counter()
        self.stations = [Station(str(at), folder, self.wire, Random(f"{seed} {at}")) for at in range(1, tables + 1)]
        self._stored: dict[tuple[str, int], tuple[int, str, MatchState, Result]] = {}
        self.open_hall()
        self.settle()

    def open_hall(self) -> None:
        self.hall = ExitStack()
        store = self.hall.enter_context(closing(Store(self.folder / "hall.sqlite3")))
        self.floor = Floor(store, self.hall.enter_context(closing(Plug(self.wire))), EVENT, lambda: self.now)
        self.floor.listen()
        pages = EventPages(self.floor, self.folder / "public", EVENT)
        self.feeds = [HallFeed(self.floor, pages, ENGLISH, director=director) for director in (False, True)]

    def close(self) -> None:
        for station in self.stations:
            station.close()
        self.hall.close()

    def step(self) -> None:
        """Raises Disagreement."""
        luck, station = self.luck, self.luck.choice(self.stations)
        (kind,) = luck.choices(list(STEPS), list(STEPS.values()))
        self.wire.up = luck.random() >= 0.1
        self.counts[kind] += 1
        self.last = f"{kind} at table {station.name}"
        getattr(self, kind.replace(" ", "_"))(station)
        station.pages = [*station.pages, station.page()][-8:]
        self.settle()
        self.check()

    def settle(self) -> None:
        """Each table reports, and then the broker is back and a heartbeat or two go by."""
        for station in self.stations:
            station.publisher.report(station.table.snapshot)
        self.wire.up = True
        for _ in range(2):
            self.now += ASK_AGAIN_S
            self.wire.deliver()
            for plug in self.wire.plugs:
                plug.greet()
        self.wire.deliver()

    def play(self, station: Station) -> None:
        if station.table.snapshot.view().paused and self.luck.random() < 0.7:
            station.attempt(orders.Resume())
        for _ in range(self.luck.randint(1, 4)):
            station.film(station.players.act(ERRORS))

    def sweep(self, station: Station) -> None:
        """The players give the game up without a word, and set the board up again."""
        station.film(station.hands.carry(Side.LIGHT, shifts(station.hands.position, OPENING)))
        station.film(station.hands.wait(5))

    def flag(self, station: Station) -> None:
        station.t += 1000
        station.table.tick(station.t)

    def call(self, station: Station) -> None:
        station.attempt(orders.CallDirector())

    def order(self, station: Station) -> None:
        page = station.page()
        message = self.luck.choice([*self._orders(page), *self._tolerant_orders(page)])
        self.last += f": {message}"
        asked, before, after = station.send(page, message), page.state, station.table.state
        self.counts["orders that were obeyed"] += after is not before
        if (before.over, before.winner) != (after.over, after.winner):
            self.counts["orders that changed a result"] += 1
            _require(asked, "the result changed, and the director was not asked")

    def stale_order(self, station: Station) -> None:
        now = station.page()
        old = [page for page in station.pages if page.number and _record(page) != _record(now)]
        if old:
            page, events = self.luck.choice(old), station.table.events
            tolerant = self._tolerant_orders(page) if page.number != now.number else ()
            message = self.luck.choice([*self._orders(page), *tolerant])
            self.last += f": {message}"
            self.counts["stale orders that were sent"] += 1
            station.send(page, message)
            _require(station.table.events == events, "a stale order changed the match")

    def edit(self, station: Station) -> None:
        """In the editor, of any match of this table."""
        journal = station.archive.journal
        numbers = [number for name, number in self._stored if name == station.name]
        if not (numbers and (match := journal.match(self.luck.choice(numbers)))):
            return
        correction = self.luck.choice(list(self._corrections(match.state)))
        self.last += f": {correction} in match {match.number}"
        with suppress(Refused):
            events = edit(match.state, correction, max(event.t for event in match.events))
            if match.number == station.table.snapshot.match_id:
                station.obey(correction)
            else:
                journal.append(match.number, events)
            self.counts["edits that were saved"] += 1

    def assign(self, station: Station) -> None:
        light, dark = (f"Player {self.luck.randrange(1000)}{letter}" for letter in "ab")
        card = next(card for card in self.floor.cards() if card.name == station.name)
        length = self.luck.choice([1, 2, 3, 3, 5])
        self.floor.assign(station.name, Assignment(light=light, dark=dark, length=length, replaces=card.status.playing))

    def resume(self, station: Station) -> None:
        if unfinished := list(station.archive.unfinished()):
            station.attempt(orders.ResumeMatch(self.luck.choice(unfinished)))

    def restart_a_table(self, station: Station) -> None:
        station.close()
        station.switch_on()

    def restart_the_hall(self, _station: Station) -> None:
        self.hall.close()
        self.open_hall()

    def _turn(self, state: MatchState) -> Json:
        turns = [(number, index) for number, game in enumerate(state.games) for index in range(len(game.entries))]
        game, index = self.luck.choice(turns[-12:] or [(0, 0)])
        return {"game": game, "index": index}

    def _orders(self, page: Page) -> Iterator[Json]:
        """Those that any change to the record makes stale."""
        luck, length, last = self.luck, page.state.match.terms.length, page.shown["last"] or {"game": 0, "index": 0}
        side = luck.choice(list(Side))
        yield from ({"do": do} for do in ("undo", "undo", "redo", "redo", "accept-board", "abandon"))
        yield from ({"do": do} for do in (("take", "drop") * 4 if page.state.game.doubled else ("double",)))
        yield {"do": "resign", "side": side, "win": luck.choice([1, 1, 2])}
        yield {"do": "resign", "side": side.opponent, "win": 1}
        yield {"do": "rule", "ruling": "forfeit", "side": side}
        yield {"do": "rule", "ruling": "score", "score": [luck.randrange(length), luck.randrange(length)]}
        yield {"do": "rule", "ruling": "clock", "side": side, "seconds": luck.choice([-900, 60, 600])}
        yield {"do": "rule", "ruling": "replay", "game": last["game"], "index": last["index"]}
        yield {"do": "rule", "ruling": "rewind", **self._turn(page.state)}

    def _tolerant_orders(self, page: Page) -> Iterator[Json]:
        """Those that still hold when play has merely gone on."""
        yield {"do": "rule", "ruling": "stands", **self._turn(page.state)}
        yield {"do": "mark-seen", "alerts": [alert["key"] for alert in page.shown["alerts"][:1]]}

    def _corrections(self, state: MatchState) -> Iterator[edits.Edit]:
        luck, game = self.luck, self.luck.randrange(len(state.games) or 1)
        for side in (*Side, *Side):
            yield edits.CorrectOutcome(game, side, luck.choice(list(Win)))
        yield edits.SetDetails(terms=replace(state.match.terms, length=luck.choice([1, 2, 3, 5])))
        yield edits.SetDetails(light=f"Player {luck.randrange(1000)}c")
        yield edits.CorrectForfeit(luck.choice([None, *Side]))
        yield from luck.sample(
            list[edits.Edit]([edits.RemoveGame(game), edits.AddGame(game), edits.MergeGames(game)]), 1
        )
        yield from (edits.UndoEdit(), edits.Redo())

    def check(self) -> None:
        files = dict(all_matches(self.floor))
        rows = dict(zip((kept.number for kept in self.floor.matches), _rows(files["results.csv"]), strict=True))
        public = as_csv(kept.result for kept in self.floor.results if kept.result)
        public_rows = dict(zip((kept.number for kept in self.floor.results), _rows(public), strict=True))
        lines = {line["number"]: line for line in json.loads(self.feeds[1].texts()["results"])}
        listed = {(kept.table, kept.uid): kept for kept in self.floor.matches}
        for station in self.stations:
            for number, uid, state, result in self._matches(station):
                told = {"the table's .mat": result}
                if kept := listed.get((station.name, uid)):
                    told["the hall's .mat"] = _in_mat(files[f"{stem_of(kept)}.mat"].decode())
                    told["the results in the ZIP"] = rows[kept.number]
                played = any(game.entries or game.outcome for game in state.games) or state.over
                _require(kept or not played, f"match {number} is not in the downloads")
                if kept and (state.past or state.over or number != station.table.snapshot.match_id):
                    _require(kept.number in public_rows, f"match {number} is not in results.csv")
                    told["results.csv"] = public_rows[kept.number]
                    told["the hall's results"] = _in_line(lines[kept.number], result)
                if number == station.table.snapshot.match_id:
                    told |= self._live(station, result)
                others = {where: each for where, each in told.items() if each != result}
                _require(not others, f"the table's .mat of match {number} says {result}, but: {others}")
                _require(_is_earned(result), f"the winner has neither the points nor a forfeit: {result}")
                self.counts["comparisons"] += len(told)

    def _matches(self, station: Station) -> Iterator[tuple[int, str, MatchState, Result]]:
        """Each is read from the table's journal, and again only when it has changed."""
        journal = station.archive.journal
        for number, serial in journal.changed_since(0).items():
            if self._stored.get((station.name, number), (None,))[0] != serial and (match := journal.match(number)):
                self._stored[station.name, number] = (
                    serial,
                    match.uid,
                    match.state,
                    _in_mat(render(".mat", match.events)),
                )
            yield number, *self._stored[station.name, number][1:]

    def _live(self, station: Station, filed: Result) -> dict[str, Result]:
        """What the pages and the feed say of the match on a table. What one of them does not show is as `filed`."""
        snapshot = station.table.snapshot
        feed: Json = match_json(snapshot.view(Role.SPECTATOR))
        ending = "forfeit" if feed["forfeit"] else _ending(feed, "played")
        light, dark = feed["names"].values()
        told = {"the feed": Result(light, dark, feed["length"], _score(feed), feed["winner"], ending)}
        for role in Role:
            shown: Json = table_json(snapshot.view(role))
            headline, words = shown["caption"]["headline"], shown["caption"]["detail"]
            page = filed._replace(**shown["names"], length=shown["terms"]["length"], score=_score(shown))
            if shown["live"]:  # Otherwise the caption is about the pause or the camera.
                page = (
                    _with_result(page, words)
                    if headline == "Match over"
                    else page._replace(winner=None, ending="unfinished")
                )
            told[f"the {role}'s page"] = page
        public, true = (json.loads(feed.texts()[f"tables {station.name}"])[0] for feed in self.feeds)
        for name, card in (("the hall's public card", public), ("the hall's card", true)):
            ending = _ending(card, "forfeit" if filed.ending == "forfeit" else "played")
            told[name] = filed._replace(**card["names"], score=_score(card), winner=card["winner"], ending=ending)
        self._check_alerts(station.page().shown, true, filed)
        return told

    def _check_alerts(self, page: Json, card: Json, result: Result) -> None:
        at_table, in_hall = (
            [
                (alert["key"], alert["text"], alert["unix"])
                for alert in shown["alerts"]
                if alert["new"] and "match" not in alert
            ]
            for shown in (page, card)
        )
        _require(at_table == in_hall, f"the table has the alerts {at_table}, and the hall {in_hall}")
        forfeits = [ruling for ruling in page["rulings"] if ruling.endswith("forfeits the match.")]
        loser = result.dark if result.winner == "light" else result.light
        allowed = [f"Ruling: {loser} forfeits the match."] * (result.ending == "forfeit")
        _require(forfeits in ([], allowed), f"the rulings {forfeits} are listed beside {result}")


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise Disagreement(fault)


def _record(page: Page) -> object:
    return page.number, page.state.past, page.state.game, page.state.over


def _is_earned(result: Result) -> bool:
    """A match that was closed has no player with the points, and one that was played out has its winner there."""
    if result.ending == "played":
        return result.winner is not None and result.score[result.winner == "dark"] == result.length
    has_winner = result.winner is not None
    return has_winner == (result.ending == "forfeit") and (
        result.ending == "unfinished" or max(result.score) < result.length
    )


def _score(shown: Json) -> tuple[int, int]:
    return shown["score"]["light"], shown["score"]["dark"]


def _ending(shown: Json, if_won: str) -> str:
    return if_won if shown["winner"] else "abandoned" if shown["over"] else "unfinished"


def _side(result: Result, name: str) -> str | None:
    return {result.light: "light", result.dark: "dark"}.get(name)


def _with_result(result: Result, words: str) -> Result:
    if won := re.fullmatch(r"(.*) wins the match( by forfeit)?\.", words):
        return result._replace(winner=_side(result, won[1]), ending="forfeit" if won[2] else "played")
    return result._replace(winner=None, ending="abandoned")


@lru_cache(maxsize=256)
def _in_mat(text: str) -> Result:
    """As somebody would read it who has only the file."""
    record = replay_text(text).record
    score = record.score.light, record.score.dark
    result = Result(record.light, record.dark, record.terms.length, score, None, "unfinished")
    deciding = [at for at, game in enumerate(text.split("\n Game ")[1:]) if "and the match" in game]
    tag = re.search(r'\[Result "(.*)"\]', text)
    _require(len(deciding) + bool(tag) <= 1, f"a .mat names two results:\n{text}")
    if deciding and (won := record.games[deciding[0]].result):
        return result._replace(winner=won.winner.value, ending="played")
    return _with_result(result, tag[1]) if tag else result


def _rows(data: bytes) -> Iterator[Result]:
    for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig"))):
        score = int(row["light_score"]), int(row["dark_score"])
        result = Result(row["light"], row["dark"], int(row["length"]), score, None, row["ending"])
        yield result._replace(winner=_side(result, row["winner"]))


def _in_line(line: Json, filed: Result) -> Result:
    light, dark = line["score"]
    return filed._replace(
        **line["names"], score=(light, dark), winner=line["winner"], ending=line["remark"] or "played"
    )


def run_event(seed: int, tables: int, steps: int) -> tuple[Counter[str], str]:
    """What happened in one event, counted, and its first fault or nothing."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        event, log = stack.enter_context(closing(Event(seed, tables, folder))), logging.getLogger("controller")
        log.addHandler(alarm := Alarm(logging.ERROR))
        stack.callback(log.removeHandler, alarm)
        for step in range(1, steps + 1):
            try:
                event.step()
            except Disagreement as fault:
                return event.counts, f"seed {seed}, step {step}, {event.last}: {fault}"
        event.counts.update(f"matches, {kept.result.ending}" for kept in event.floor.matches if kept.result)
        return event.counts, ""


def main(events: int = 20, tables: int = 3, steps: int = 200, seed: int = 0) -> None:
    """Event number n has the seed `seed` + n, so `--seed` with `--events 1` repeats one."""
    counts, faults = Counter[str](), 0
    for each in range(seed, seed + events):
        counted, fault = run_event(each, tables, steps)
        counts, faults = counts + counted, faults + bool(fault)
        if fault:
            print(fault, flush=True)
    print("\n".join(f"{name}: {count}" for name, count in sorted(counts.items())))
    print(f"events with a fault: {faults} of {events}")
    raise typer.Exit(1 if faults else 0)


if __name__ == "__main__":
    typer.run(main)
