"""A match's analysis as its page shows it."""

from dataclasses import replace

from controller.engine.analysis import Episode, Evaluation
from controller.feedback.language import Language
from controller.formats import write_xgid
from controller.match.state import MatchState
from controller.match.transcript import Json
from controller.progress.games import GameToAnalyse, games_to_analyse
from controller.progress.rating import Decision, Rating, decisions, game_errors
from controller.progress.study import Study
from controller.rules import Side
from controller.web.position.advice_json import advice_json, mark


def stamp(study: Study) -> str:
    """A text that changes whenever the page has something new to show."""
    return f"{study.state.revision}-{len(study.evaluations)}-{len(study.waiting)}"


def analysis_json(lang: Language, study: Study) -> Json:
    """`turns` holds each entry that has been judged, under its game's number and its place, such as "0-12"."""
    turns: dict[str, Json] = {}
    luck = dict.fromkeys(Side, 0.0)
    for number, game in zip(_numbers(study.state), study.games, strict=True):
        for key, episode in game.episodes:
            if evaluation := study.evaluations.get(key):
                turns |= {f"{number}-{index}": turn for index, turn in _turns(lang, game, episode, evaluation).items()}
                luck[episode.situation.turn] += evaluation.luck or 0.0
    errors = [game_errors(game, study.evaluations) for game in study.games]
    players = {}
    for side in Side:
        rating = Rating.of(game.of(side) for game in errors)
        blunders = sum(blunder.side is side for game in errors for blunder in game.blunders)
        figures = {"pr": rating.overall, "checker": rating.checker, "cube": rating.cube}
        players[side] = figures | {"blunders": blunders, "luck": round(luck[side], 3)}
    return {
        "stamp": stamp(study),
        "revision": study.state.revision,
        "games": len(study.games),
        "waiting": len(study.waiting),
        "problem": study.failure and study.failure.said_in(lang),
        "players": players if turns else None,
        "turns": turns,
    }


def turn_with(state: MatchState, game: int, xgid: str) -> str:
    """The anchor on a match's page of the decision that has this XGID. `game` counts the played games from 1."""
    for number, played in list(zip(_numbers(state), games_to_analyse(state), strict=True))[game - 1 : game]:
        for _, episode in played.episodes:
            before_the_roll = (episode.first, write_xgid(replace(episode.situation, roll=None)))
            for index, own in (*_xgids(episode).items(), before_the_roll):
                if own == xgid:
                    return f"#turn-{number + 1}-{index + 1}"
        return f"#game-{number + 1}"
    return ""


def _numbers(state: MatchState) -> list[int]:
    """The places among all the games of those in which something was played."""
    return [number for number, game in enumerate(state.games) if game.entries or game.outcome]


def _turns(lang: Language, game: GameToAnalyse, episode: Episode, evaluation: Evaluation) -> dict[int, Json]:
    made = list(decisions(episode, evaluation))
    common: Json = {
        "advice": advice_json(lang, evaluation.advice, made[-1].solution.chosen if made else None),
        "counts": episode.situation.position not in game.doubtful,
        "luck": evaluation.luck and round(evaluation.luck, 3),
        "standing": evaluation.standing and round(evaluation.standing, 3),
    }
    return {
        index: common | {"xgid": xgid} | _losses([decision for decision in made if decision.index == index])
        for index, xgid in _xgids(episode).items()
    }


def _xgids(episode: Episode) -> dict[int, str]:
    """The XGID of the turn, or of the double and its answer, each under its index in the game."""
    situations = (episode.situation, replace(episode.situation, doubled=True))[: len(episode.actions)]
    return {index: write_xgid(situation) for index, situation in enumerate(situations, episode.first)}


def _losses(made: list[Decision]) -> Json:
    """What one entry lost. A turn can lose on the cube as well, by a double that was missed."""
    loss = max((each.solution.loss for each in made), default=0.0)
    cube = sum(each.solution.loss for each in made if each.situation.roll is None)
    return {"loss": round(loss, 3), "mark": mark(loss), "cube_loss": round(cube, 3), "cube_mark": mark(cube)}
