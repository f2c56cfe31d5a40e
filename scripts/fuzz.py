"""Fuzzes one parser with atheris (`pip install atheris`), for example for ten minutes:

    python scripts/fuzz.py mat -max_total_time=600

A parser may refuse its input with its own error. Any other exception, or a wrong round trip, is a finding: libFuzzer
saves the input as crash-*, and naming that file after the target runs it again.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import atheris  # type: ignore[import-not-found, import-untyped, unused-ignore]

with atheris.instrument_imports(include=["controller"]):
    from controller import formats
    from controller.formats.files import decode

CLUB = (Path(__file__).resolve().parents[1] / "tests/controller/formats/club.mat").read_text()
ILLEGAL = formats.replay_text(CLUB.replace("8/5 6/5", "8/4 6/5")).record
MONEY = """; [Jacoby "On"]\n; [AutomaticDoubles "2"]\n 0 point match\n Game 1\n Ann : 0    Bob : 0
; Set Pos=-BA-----------------a---b-/0\n  1)  Doubles => 2    Beavers => 4\n  2)  Raccoons => 8
  3) 21: 2/off 1/0    66: Cannot Move\n  4) 11: 1/o\n      Wins 8 points"""
FIBS = "Score is 0-0 in a 3 point match.\nAnn is X - Bob is O\nX: (3 1) 17-20 19-20\nO: doubles\nX: rejects\nO: wins\n"


def match_file(data: bytes) -> None:
    """Whatever can be read can be written, and a match without faults keeps its score."""
    try:
        replay = formats.replay_text(decode(data))
    except formats.FormatError:
        return
    for write in (formats.write_mat, formats.write_sgf):
        text = write(replay.record)
        if not replay.illegal and not replay.warnings:
            assert formats.replay_text(text).score == replay.score


def position_id(
    read: Callable[[str], formats.Situation], write: Callable[[formats.Situation], str]
) -> Callable[[bytes], None]:
    def target(data: bytes) -> None:
        try:
            situation = read(decode(data))
        except formats.FormatError:
            return
        assert read(write(situation)) == situation
        formats.diagram(situation)

    return target


TARGETS: dict[str, tuple[Callable[[bytes], None], list[str]]] = {
    "mat": (match_file, [CLUB, MONEY, formats.write_mat(ILLEGAL)]),
    "sgf": (match_file, [formats.write_sgf(record) for record in (ILLEGAL, formats.replay_text(MONEY).record)]),
    "fibs": (match_file, [FIBS * 2]),
    "xgid": (
        position_id(formats.read_xgid, formats.write_xgid),
        ["XGID=-b----E-C---eE---c-e----B-:1:1:1:52:2:4:0:9:10"],
    ),
    "gnubg-id": (position_id(formats.read_gnubg_id, formats.write_gnubg_id), ["4HPwATDgc/ABMA:UYkqAUAAEAAE"]),
}
"""Each parser's target, and the texts that the fuzzer starts from."""


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"usage: python scripts/fuzz.py {'|'.join(TARGETS)} [libFuzzer options]")
    (target, seeds), options = TARGETS[sys.argv[1]], sys.argv[2:]
    corpus = Path(tempfile.mkdtemp(prefix="gammoneye-corpus-"))
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_text(seed)
    inputs = [] if any(not option.startswith("-") for option in options) else [str(corpus)]
    atheris.Setup([sys.argv[0], "-timeout=10", *options, *inputs], target)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
