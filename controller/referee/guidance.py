"""Works out what to show of the turn in progress."""

from controller.referee.docket import Docket
from controller.referee.judging import MISPLAY_S
from controller.referee.misplays import standing
from controller.referee.progress import Phase, Progress
from controller.referee.setting_up import best_fit
from controller.referee.sight import HIDDEN_SINCE_END
from controller.referee.stance import lifted_from
from controller.rules import Position, diagnose, partial_plays, shifts


def during_set_up(docket: Docket) -> Progress:
    wanted, sight = docket.ledger.state.game.start, docket.senses.sight
    if sight.blank:
        return Progress(Phase.SET_UP, position=wanted)
    fit = best_fit(sight, wanted)
    return Progress(Phase.SET_UP, None, fit.seating, wanted, fit.seen, put_back=shifts(fit.seen, wanted))


def during_game(docket: Docket) -> Progress:
    state, episode, seating = docket.ledger.state, docket.episode, docket.seating
    position, side = state.position, state.on_roll
    if episode.judged_illegal:
        return _illegal(docket)
    stance = docket.stance()
    if not docket.restoring and not episode.verdict and not state.game.doubled:
        moved = stance.fits and stance.stage.moves
        if state.roll or (moved and (episode.has_dice or docket.senses.untouched_for >= MISPLAY_S)):
            return _moving(docket)
    seen = docket.board.likeliest(position, HIDDEN_SINCE_END)
    if seen != position and not docket.senses.hands:
        seen = standing(docket.board, position, HIDDEN_SINCE_END)
    if seen != position and (docket.restoring or docket.senses.t - docket.senses.sight.moved_at >= MISPLAY_S):
        return Progress(Phase.RESTORE, side, seating, position, seen, state.roll, put_back=shifts(seen, position))
    if state.game.doubled and side:
        return Progress(Phase.DOUBLED, side.opponent, seating, position, position)
    if state.roll:
        return _moving(docket)
    return Progress(Phase.ROLL, side, seating, position, position, void=None if episode.verdict else episode.void)


def _moving(docket: Docket) -> Progress:
    stance, seating, episode = docket.stance(), docket.seating, docket.episode
    before, side, roll = stance.line.position, stance.side, stance.roll
    if not episode.has_dice:
        return Progress(Phase.MOVE, side, seating, before, stance.board)
    if stance.fits:
        return Progress(Phase.MOVE, side, seating, before, stance.board, roll, stance.stage)
    seen = docket.board.likeliest(stance.board)
    if episode.misplay and episode.attempt:
        return _faulty(docket, Phase.MOVE, episode.misplay)
    if in_hand := lifted_from(stance, docket.board):
        stage = partial_plays(before, side, roll)[in_hand[0]]
        return Progress(Phase.MOVE, side, seating, before, seen, roll, stage, in_hand[1])
    return Progress(Phase.MOVE, side, seating, before, seen, docket.ledger.state.roll or roll)


def _illegal(docket: Docket) -> Progress:
    """Once the checkers are back on a legal path, the turn is simply being played again."""
    turn, stance = docket.episode.judged, docket.stance()
    assert turn is not None
    if stance.fits and stance.board != turn.after:
        return Progress(Phase.MOVE, turn.side, docket.seating, turn.before, stance.board, stance.roll, stance.stage)
    return _faulty(docket, Phase.ILLEGAL, turn.after)


def _faulty(docket: Docket, phase: Phase, wrong: Position) -> Progress:
    culprit = docket.episode.judged or docket.episode.attempt
    roll = docket.episode.reading(docket.senses).roll
    assert culprit is not None
    fault = diagnose(culprit.before, culprit.side, roll, wrong) if roll else None
    seen = docket.board.likeliest(wrong, HIDDEN_SINCE_END)
    put_back = fault.put_back if fault and seen == wrong else shifts(seen, culprit.before)
    return Progress(phase, culprit.side, docket.seating, culprit.before, seen, roll, fault=fault, put_back=put_back)
