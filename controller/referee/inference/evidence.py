"""All that accounts are weighed against at one moment."""

from __future__ import annotations

import math
from dataclasses import dataclass

from controller.match.events import Void
from controller.referee.inference import costs
from controller.referee.inference.board import BoardEvidence, board_evidence
from controller.referee.inference.habits import Habits, in_own_half
from controller.referee.inference.hypothesis import Hypothesis
from controller.referee.options import Options
from controller.referee.tracking.checkers import StillBoard
from vision.profile import Seating


@dataclass(frozen=True, slots=True)
class Evidence:
    snapshot: StillBoard
    seating: Seating
    unseen_s: float
    """The length of all blind spells so far."""
    habits: Habits
    options: Options
    cube_in_play: bool = False
    """Whether the cube can be seen lying among the checkers."""
    score_in_doubt: bool = False
    """Whether the score may be wrong, and with it what the cube may do."""

    def board(self, account: Hypothesis) -> BoardEvidence:
        return board_evidence(self.snapshot, self.seating, account.misreads)

    def blind_s(self, account: Hypothesis) -> float:
        """The unseen time that the account has yet to deal with."""
        return self.unseen_s - account.unseen_before

    def invalidity(self, account: Hypothesis) -> Void | None:
        """Why the open turn's dice, as they landed, must be thrown again."""
        turn, side = account.turn, account.game.on_roll
        if turn.void or turn.given or not turn.throws:
            return turn.void
        dice = next((reading for reading in turn.readings if reading.roll), turn.readings[0])
        if dice.flat < 0.5:
            return Void.COCKED
        if dice.on_checker and not self.options.dice_on_checkers:
            return Void.ON_CHECKER
        if side is None:
            return Void.TIE if dice.roll and dice.roll.is_double else None
        # Dice that were found lying may have been pushed there.
        elsewhere = any(x != 0.5 and not in_own_half(x, side, self.seating) for x in dice.xs)
        return Void.WRONG_HALF if self.options.right_half_only and elsewhere and not turn.throws[0].found else None

    def counting_cost(self, account: Hypothesis) -> float:
        """Of the open turn's dice being played."""
        if (void := self.invalidity(account)) is Void.COCKED:
            return min(
                -math.log(max(min(reading.flat for reading in account.turn.readings), 0.01)), costs.PLAYED_INVALID
            )
        if void:
            return costs.PLAYED_INVALID
        return costs.ON_CHECKER * any(reading.on_checker for reading in account.turn.readings[:1])
