"""What was done wrong, in players' words, and the rule behind it for beginners."""

from controller.feedback.language import N_, Language
from controller.match.events import Void
from controller.rules import BAR, OFF, CubeFault, Fault, Reason

_REASONS = {
    Reason.BLOCKED: N_("The {point} point is blocked."),
    Reason.ENTER_FIRST: N_("Enter from the bar first."),
    Reason.BOTH_DICE: N_("Both dice must be played: the {die} is left."),
    Reason.HIGHER_DIE: N_("The higher die, the {die}, must be played."),
    Reason.NOT_ALL_HOME: N_("Not all checkers are home yet."),
    Reason.WRONG_DISTANCE: N_("Wrong distance: the checker from the {point} point went {distance}."),
    Reason.BACKWARDS: N_("A checker moved backwards."),
    Reason.TOO_MANY_MOVES: N_("Too many moves for this roll."),
    Reason.FOUR_TIMES: N_("Doubles play four times."),
    Reason.BLOT_NOT_ON_BAR: N_("The blot hit on the {point} point must go on the bar."),
    Reason.HIGHER_POINT: N_("A higher point, the {point}, is still occupied."),
    Reason.OPPONENTS_CHECKER: N_("One of the opponent's checkers was moved."),
    Reason.NOT_PLAYED: N_("This roll can be played, so it must be."),
    Reason.NO_CHECKER: N_("There is no checker to move there."),
}

_LESSONS = {
    Reason.BLOCKED: N_("Two or more opposing checkers close a point. You may not even stop there on the way."),
    Reason.ENTER_FIRST: N_("A checker that was hit must come back in before any other may move."),
    Reason.BOTH_DICE: N_("If there is any way to play both dice, you must, even if it hurts."),
    Reason.HIGHER_DIE: N_("If you can play either die but not both, you must play the higher."),
    Reason.NOT_ALL_HOME: N_("You may bear off only while all your checkers are on your last six points."),
    Reason.WRONG_DISTANCE: N_("Each die moves one checker exactly that many points. The bar is not counted."),
    Reason.BACKWARDS: N_("Checkers only move towards your own home board."),
    Reason.TOO_MANY_MOVES: N_("A roll gives two moves, one for each die. Doubles give four."),
    Reason.FOUR_TIMES: N_("When both dice show the same number, you play it four times if you can."),
    Reason.BLOT_NOT_ON_BAR: N_("Landing on a lone opposing checker hits it. It starts again from the bar."),
    Reason.HIGHER_POINT: N_("A die bears off from a lower point only when all higher points are empty."),
    Reason.OPPONENTS_CHECKER: N_("You touch an opposing checker only to put it on the bar after a hit."),
    Reason.NOT_PLAYED: N_("You may not pass. You lose your turn only when no move is legal."),
    Reason.NO_CHECKER: N_("Each move starts from a point that holds one of your own checkers."),
}

_CUBE_FAULTS = {
    CubeFault.NO_CUBE: N_("This match is played without the cube."),
    CubeFault.CRAWFORD: N_("There is no doubling in the Crawford game."),
    CubeFault.NOT_OWNER: N_("Only the owner of the cube may double."),
    CubeFault.DEAD_CUBE: N_("The cube is already high enough to win the match."),
    CubeFault.AFTER_ROLL: N_("A double must come before the roll."),
    CubeFault.OUT_OF_TURN: N_("A player may double only on their own turn."),
    CubeFault.BEFORE_OPENING: N_("There is no doubling before the opening roll."),
    CubeFault.NO_BEAVERS: N_("Beavers are not allowed in this match."),
}

_VOIDS = {
    Void.COCKED: N_("A die is cocked."),
    Void.ON_CHECKER: N_("A die lies on a checker."),
    Void.WRONG_HALF: N_("Both dice must land in the half on your right."),
    Void.TIE: N_("The opening roll is a tie."),
    Void.OUT_OF_TURN: N_("That roll was out of turn."),
    Void.PREMATURE: N_("That roll came before the turn had ended."),
    Void.NOT_PLAYED: N_("That roll was not played."),
}


def fault_text(lang: Language, fault: Fault) -> str:
    if fault.reason is Reason.WRONG_DISTANCE and fault.point in (BAR, OFF):
        return lang.gettext("Wrong distance: the checker from the bar went {distance}.", distance=fault.distance)
    return lang.gettext(_REASONS[fault.reason], point=fault.point, die=fault.die, distance=fault.distance)


def lesson_text(lang: Language, reason: Reason) -> str:
    return lang.gettext(_LESSONS[reason])


def cube_fault_text(lang: Language, fault: CubeFault) -> str:
    return lang.gettext(_CUBE_FAULTS[fault])


def void_text(lang: Language, void: Void) -> str:
    return lang.gettext(_VOIDS[void])
