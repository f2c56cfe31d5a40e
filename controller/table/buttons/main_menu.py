"""What the button menu offers. The likeliest wish of the moment comes first."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from controller.engine.strength import Strength
from controller.feedback.language import N_
from controller.feedback.view import View
from controller.library.journal import StoredMatch
from controller.match.orders import (
    Abandon,
    AcceptBoard,
    Beaver,
    CorrectOutcome,
    CorrectTurn,
    Double,
    Drop,
    Redo,
    Resign,
    SetDice,
    Take,
    Undo,
)
from controller.match.state import MatchState
from controller.match.turns import Turn
from controller.referee.progress import Phase
from controller.rules import Roll, Side, Terms, Win, greatest_win
from controller.table import orders
from controller.table.buttons.menu import Item, Menu
from controller.table.settings import Settings

LENGTHS = (1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 25)

STRENGTH_NAMES = {
    Strength.BEGINNER: N_("Beginner"),
    Strength.CASUAL: N_("Casual"),
    Strength.INTERMEDIATE: N_("Intermediate"),
    Strength.ADVANCED: N_("Advanced"),
    Strength.EXPERT: N_("Expert"),
    Strength.WORLD_CLASS: N_("World class"),
}
_WINS = {Win.SINGLE: N_("A single game"), Win.GAMMON: N_("A gammon"), Win.BACKGAMMON: N_("A backgammon")}

Unfinished = Callable[[], Mapping[int, StoredMatch]]
"""Finds the other matches that can be resumed, newest first."""


def main_menu(view: View, settings: Settings, unfinished: Unfinished) -> Menu:
    _ = view.language.gettext
    if view.tournament:
        items = [_pause(view), Item(_("Call the director"), orders.CallDirector()), *_phone(view)]
    else:
        items = [*([] if view.state.over else _in_play(view)), *_table(view, settings, unfinished)]
    return Menu(_("Menu"), tuple(items))


def _pause(view: View) -> Item:
    _ = view.language.gettext
    return Item(_("Resume"), orders.Resume()) if view.paused or view.clock_held else Item(_("Pause"), orders.Pause())


def _phone(view: View) -> list[Item]:
    _ = view.language.gettext
    return [Item(_("Connect a phone"), lambda: Menu(_("Scan with a phone"), (), link=view.link))] if view.link else []


def _in_play(view: View) -> Iterator[Item]:
    _ = view.language.gettext
    state, phase, side = view.state, view.progress.phase, view.progress.side
    game, entries = len(state.past), state.game.entries
    if view.paused or view.clock_held:
        yield _pause(view)
    if view.coaching.blunder:
        yield Item(_("Take it back"), Undo())
        yield Item(_("Keep the play"), orders.KeepPlay())
    if state.undone:
        yield Item(_("Redo"), Redo())
    if view.question:
        yield Item(_("Yes, that is right"), CorrectTurn(game, len(entries) - 1))
    if (gammon := state.unconfirmed_gammon) is not None and (outcome := state.past[gammon].outcome):
        win = Win(outcome.points // state.past[gammon].match.points(Win.SINGLE))
        yield Item(_("Confirm the gammon"), CorrectOutcome(gammon, outcome.winner, win))
        yield Item(_("It was a single game"), CorrectOutcome(gammon, outcome.winner))
    own_turn = side is not None and side is not view.coaching.computer
    if phase is Phase.DOUBLED and own_turn:
        yield Item(_("Take"), Take())
        yield Item(_("Drop"), Drop())
        if not state.match.beaver_fault():
            yield Item(_("Beaver"), Beaver())
    if phase is Phase.ROLL and side and own_turn and not state.match.double_fault(side):
        yield Item(_("Double"), Double(side))
    if view.aids.hints and own_turn and phase in (Phase.ROLL, Phase.MOVE, Phase.DOUBLED):
        yield Item(_("Hint"), orders.Hint())
    if phase in (Phase.ROLL, Phase.MOVE):
        label = _("Correct the dice") if phase is Phase.MOVE else _("Enter the dice")
        yield Item(label, partial(_dice, view, partial(_set_dice, view)))
    if entries and isinstance(entries[-1], Turn) and phase in (Phase.ROLL, Phase.ILLEGAL):
        label = _("Correct the dice") if phase is Phase.ILLEGAL else _("Correct the last dice")
        yield Item(label, partial(_dice, view, partial(CorrectTurn, game, len(entries) - 1)))
    yield Item(_("Accept the board"), AcceptBoard())
    if state.game.begun:
        yield Item(_("Resign"), partial(_resign, view))
    if not (view.paused or view.clock_held):
        yield _pause(view)


def _set_dice(view: View, roll: Roll) -> orders.Order | Callable[[], Menu]:
    if view.progress.side or roll.is_double:
        return SetDice(roll)
    items = tuple(Item(view.state.name(side), SetDice(roll, side)) for side in Side)
    return lambda: Menu(view.language.gettext("Who begins?"), items)


def _dice(view: View, then: Callable[[Roll], orders.Order | Callable[[], Menu]]) -> Menu:
    _ = view.language.gettext
    seen = view.progress.roll or Roll(1, 1)

    def second(first: int) -> Menu:
        items = tuple(Item(f"{first} - {die}", then(Roll(first, die))) for die in range(1, 7))
        return Menu(_("Second die"), items, seen.low - 1)

    return Menu(_("First die"), tuple(Item(str(die), partial(second, die)) for die in range(1, 7)), seen.high - 1)


def _resign(view: View) -> Menu:
    _ = view.language.gettext

    def how_much(side: Side) -> Menu:
        wins = [win for win in Win if win <= greatest_win(view.state.position, side.opponent)]
        return Menu(_("Resign how much?"), tuple(Item(_(_WINS[win]), Resign(side, win)) for win in wins))

    if view.coaching.computer:
        return how_much(view.coaching.computer.opponent)
    return Menu(_("Who resigns?"), tuple(Item(view.state.name(side), partial(how_much, side)) for side in Side))


def _table(view: View, settings: Settings, unfinished: Unfinished) -> Iterator[Item]:
    _ = view.language.gettext
    terms = settings.terms
    yield Item(_("New match"), partial(_length, view, terms, None))
    yield Item(_("Play the computer"), partial(_strength, view, terms))
    yield Item(_("Resume a match"), partial(_matches, view, unfinished))
    if not view.state.over and view.state.games:
        yield Item(_("Abandon the match"), partial(_sure, view, _("Abandon the match"), Abandon()))
    yield Item(_("Coach"), partial(_coach, view, settings))
    yield from _phone(view)
    yield Item(_("Sound on") if view.muted else _("Mute"), orders.Mute(not view.muted))
    yield Item(_("Find the board again"), orders.FindBoard())
    yield Item(_("Shut down"), partial(_sure, view, _("Shut down"), orders.ShutDown()))


def _length(view: View, terms: Terms, computer: orders.Computer | None, variants: bool = True) -> Menu:
    _ = view.language.gettext

    def start(length: int, cube: bool = terms.cube) -> orders.NewMatch:
        return orders.NewMatch(replace(terms, length=length, cube=cube), computer=computer)

    lengths = sorted({*LENGTHS, terms.length} - {0})
    matches = [Item(_("Match to {length}", length=length), start(length)) for length in lengths]
    singles = Item(_("Single games"), start(0, cube=True)), Item(_("Single games, no cube"), start(0, cube=False))
    other = replace(terms, nackgammon=not terms.nackgammon)
    variant = Item(
        _("Backgammon") if terms.nackgammon else _("Nackgammon"), partial(_length, view, other, computer, False)
    )
    title = _("Nackgammon") if terms.nackgammon else _("New match")
    usual = int(not terms.cube) if terms.money else len(singles) + lengths.index(terms.length)
    return Menu(title, (*singles, *matches, *[variant] * variants), usual)


def _strength(view: View, terms: Terms) -> Menu:
    _ = view.language.gettext
    # The player keeps the seat nearer the bottom of the picture unless they say otherwise.
    sides = sorted(Side, key=view.sits_on_top)

    def colour(strength: Strength) -> Menu:
        names = {Side.LIGHT: _("I play light"), Side.DARK: _("I play dark")}
        items = (Item(names[side], partial(dice, orders.Computer(side.opponent, strength))) for side in sides)
        return Menu(_("Your checkers"), tuple(items))

    def dice(computer: orders.Computer) -> Menu:
        labels = {False: _("I throw for both"), True: _("It throws its own")}
        items = (
            Item(label, partial(_length, view, terms, replace(computer, throws=throws)))
            for throws, label in labels.items()
        )
        return Menu(_("The computer's dice"), tuple(items), int(view.coaching.computer_throws))

    items = tuple(Item(_(name), partial(colour, strength)) for strength, name in STRENGTH_NAMES.items())
    last = Strength(view.coaching.strength or orders.Computer().strength)
    return Menu(_("Strength"), items, list(STRENGTH_NAMES).index(last))


def _matches(view: View, unfinished: Unfinished) -> Menu:
    _ = view.language.gettext

    def label(state: MatchState) -> str:
        return f"{state.light[:10]} {state.match.score.light}:{state.match.score.dark} {state.dark[:10]}"

    items = tuple(Item(label(match.state), orders.ResumeMatch(number)) for number, match in unfinished().items())
    return Menu(_("Resume a match"), items or (Item(_("None is unfinished"), None),))


def _coach(view: View, settings: Settings) -> Menu:
    _ = view.language.gettext
    parts = {
        "legal_plays": _("Legal plays"),
        "explanations": _("Rule help"),
        "pip_counts": _("Pip counts"),
        "hints": _("Hints"),
        "blunder_warnings": _("Blunder alert"),
    }
    items = []
    for key, part in parts.items():
        on = getattr(settings.coach, key)
        label = _("{part}: on", part=part) if on else _("{part}: off", part=part)
        items.append(Item(label, orders.SetCoach(**{key: not on})))
    return Menu(_("Coach"), tuple(items))


def _sure(view: View, label: str, order: orders.Order) -> Menu:
    _ = view.language.gettext
    return Menu(_("Are you sure?"), (Item(_("No"), None), Item(label, order)))
