"""How strictly a table is judged. The defaults suit a home."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Options:
    lifting_ends_turn: bool = False
    """True if lifting the dice ends the turn. Otherwise dice lifted before the play is finished keep their roll."""
    clocked: bool = False
    """True if there is a clock. Then pressing it ends the turn, and lifting the dice does not."""
    dice_on_checkers: bool = True
    """True if a die lying flat on a checker is valid."""
    right_half_only: bool = False
    """True if both dice must land in the half on the roller's right."""
    premature_roll_stands: bool = True
    discreet: bool = False
    """Bearing off the last checker ends the game even if it was illegal, as a score that stood still would tell."""
    play_on: bool = False
    """Follow further games after the match is won, so that a recording loses nothing to a wrong length."""
    joins_mid_game: bool = False
    """The first game may already be under way, so take its position from the picture."""
    set_up_stands_after: int = 2
    """The number of turns after which a wrong set-up can no longer be put right."""

    @property
    def strict_throws(self) -> bool:
        """True if the referee, and not the players, says which throws count."""
        return self.right_half_only or not self.dice_on_checkers


HOME = Options()
TOURNAMENT = Options(lifting_ends_turn=True, dice_on_checkers=False, right_half_only=True)
RECORDING = Options(lifting_ends_turn=True, play_on=True)
"""Judges plays as a tournament does, but leaves it to the players which throws count."""
