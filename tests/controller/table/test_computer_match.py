"""A whole match against GNU Backgammon, from drawn pixels to the bytes for the strip and the display."""

from contextlib import closing
from random import Random

import numpy as np
import pytest

from controller.devices.display import Display
from controller.devices.ledmap import standard_map
from controller.devices.settings import DisplaySettings, LedSettings
from controller.devices.strip import Strip
from controller.engine.strength import Strength
from controller.feedback.buttons import Button
from controller.feedback.layout import draw_screen
from controller.feedback.lights import colours_at
from controller.feedback.palette import PALETTE, Ink
from controller.feedback.screen import screen_picture
from controller.match.transcript import as_record
from controller.match.turns import CubeCall, Turn
from controller.record.export import render
from controller.referee.progress import Phase
from controller.rules import CubeAction, Roll, Terms, legal_plays
from controller.simulation.wires import VirtualPanel, strip_colours
from controller.table.coaching.coach import decision
from controller.table.orders import Computer, NewMatch
from tests.controller.engine.test_analysis import gnubgs_own_rates
from tests.controller.table.players import DARK, LIGHT, Players
from tests.rigs.engine import Analysed, PromptEngine
from tests.rigs.waiting import wait_until
from vision.synthetic.studio import Studio

MOST_TURNS = 200


class WiredPlayers(Players):
    def lights(self):
        """Only what comes out of the far end of the strip."""
        lights, leds, sent = super().lights(), LedSettings(), []
        Strip(leds, standard_map(), sent.append).show(colours_at(lights, 0))
        shining = strip_colours(sent[-1], leds.count)
        return {lamp: glow for lamp, glow in lights.items() if lamp in standard_map() and self.lit(shining, lamp, glow)}

    @staticmethod
    def lit(shining, lamp, glow):
        return all(shining[index] == glow.colour for index in standard_map()[lamp])

    def title_colour(self):
        """Of the display, at the far end of its protocol."""
        pictures, screen = [None], draw_screen(self.view())
        with closing(Display(DisplaySettings(), lambda: VirtualPanel(pictures.append))) as display:
            display.show(screen)
            wait_until(lambda: np.array_equal(pictures[-1], screen_picture(screen)))
        return Ink(PALETTE.index(tuple(pictures[-1][1, 1, ::-1])))

    def roll(self, roll):
        plays = legal_plays(self.hands.position, LIGHT, roll)
        self.throw(LIGHT, roll.high, roll.low, clear_of=[play.after for play in plays[:40]])


def test_a_whole_match_with_a_hint_a_blunder_and_a_cube_action(program, tmp_path):
    dice = Random(2)
    with PromptEngine(program("gnubg")) as engine:
        players = WiredPlayers({"coach": {"blunder_warnings": True}}, studio=Studio(), engine=engine, luck=Random(1))
        players.table.obey(NewMatch(Terms(2), "Ann", computer=Computer(DARK, Strength.EXPERT, throws=True)))
        players.wait(3)
        assert players.says.startswith("Ann begins")

        players.roll(Roll(3, 1))
        players.move(LIGHT, (6, 3), (6, 5))
        players.lift(LIGHT)
        players.until(lambda view: view.coaching.blunder)
        players.choose("Take it back")
        players.arrange(players.view().state.position)
        players.press(Button.MENU, held=True)
        players.until(lambda view: view.coaching.suggestion)
        assert players.says == "Hint 8/5 6/5" and players.title_colour() is Ink.BLUE
        players.move(LIGHT, (8, 5), (6, 5))
        players.press(LIGHT)
        players.choose("Coach", "Blunder alert: on")
        players.follow_the_lamps()

        players.offer_cube(LIGHT)
        players.until(lambda view: view.state.match.cube.owner is DARK)
        players.place_cube(LIGHT, DARK, 2)
        for _ in range(MOST_TURNS):
            view = players.view()
            if view.state.over:
                break
            if view.state.position.closed_out(view.progress.side):
                players.wait(1)
                continue
            if view.progress.side is DARK:
                players.follow_the_lamps()
                continue
            assert view.progress.phase is Phase.ROLL, players.says
            players.roll(Roll(dice.randint(1, 6), dice.randint(1, 6)))
            ranked = engine.plays(decision(players.view().state, players.view().progress), Strength.EXPERT).result()
            players.move(LIGHT, *(ranked[0].play.moves if ranked else ()))
            players.lift(LIGHT)

    state = players.table.state
    (game,) = state.games
    turns = [entry for entry in game.entries if isinstance(entry, Turn)]
    assert state.winner and len(turns) > 20 and not any(turn.illegal for turn in turns)
    assert [entry.action for entry in game.entries if isinstance(entry, CubeCall)] == [
        CubeAction.DOUBLE,
        CubeAction.TAKE,
    ]
    rates = Analysed(as_record(state), program("gnubg")).rates
    own = gnubgs_own_rates(program("gnubg"), render(".mat", players.table.events), tmp_path)
    assert len(own) == 6 and rates == pytest.approx(own, abs=0.11)
