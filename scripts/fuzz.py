"""Fuzzes one parser with atheris (`pip install atheris`), for example for ten minutes:

    python scripts/fuzz.py mat -max_total_time=600

A parser may refuse its input with its own error. Any other exception, or a wrong round trip, is a finding: libFuzzer
saves the input as crash-*, and naming that file after the target runs it again.
"""

import importlib
import os
import struct
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import atheris  # type: ignore[import-not-found, import-untyped, unused-ignore]

with atheris.instrument_imports(include=["controller"]):
    from controller import formats
    from controller.devices import protocol
    from controller.devices.display import DisplayFault, Link
    from controller.devices.settings import DisplaySettings
    from controller.formats.files import decode
    from controller.formats.replay import replay
    from controller.formats.xg_reader import RECORD_BYTES, read_xg

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))
xg_files = importlib.import_module("tests.controller.formats.xg_files")

CLUB = (ROOT / "tests/controller/formats/club.mat").read_text()
ILLEGAL = formats.replay_text(CLUB.replace("8/5 6/5", "8/4 6/5")).record
MONEY = """; [Jacoby "On"]\n; [AutomaticDoubles "2"]\n 0 point match\n Game 1\n Ann : 0    Bob : 0
; Set Pos=-BA-----------------a---b-/0\n  1)  Doubles => 2    Beavers => 4\n  2)  Raccoons => 8
  3) 21: 2/off 1/0    66: Cannot Move\n  4) 11: 1/o\n      Wins 8 points"""
FIBS = "Score is 0-0 in a 3 point match.\nAnn is X - Bob is O\nX: (3 1) 17-20 19-20\nO: doubles\nX: rejects\nO: wins\n"
XG_RECORDS = b"".join(xg_files.records_of(ILLEGAL))
XG_FIELDS = [*range(8, 136), 552, 612, 880, 881, 2308, 2480]
"""The bytes of a record that the reader looks at."""
BAND = protocol.band_request(7, bytes(range(128)) * 20)


def match_file(data: bytes) -> None:
    """Whatever can be read can be written, and a match without faults keeps its score."""
    try:
        checked = formats.replay_text(decode(data).text)
    except formats.FormatError:
        return
    _write_back(checked)


def _write_back(checked: formats.Replay) -> None:
    for write in (formats.write_mat, formats.write_sgf):
        text = write(checked.record)
        if not checked.illegal and not checked.warnings:
            assert formats.replay_text(text).score == checked.score


def xg_file(data: bytes) -> None:
    """The fuzzer could never write a zlib stream, so its bytes are changes to a good file's records, five to each."""
    records = bytearray(XG_RECORDS)
    for record, field, value in struct.iter_unpack("<HHB", data[: len(data) - len(data) % 5]):
        records[record * RECORD_BYTES % len(records) + XG_FIELDS[field % len(XG_FIELDS)]] = value
    try:
        checked = replay(read_xg(xg_files.xg_file([records])))
    except formats.FormatError:
        return
    _write_back(checked)


def position_id(
    read: Callable[[str], formats.Situation], write: Callable[[formats.Situation], str]
) -> Callable[[bytes], None]:
    def target(data: bytes) -> None:
        try:
            situation = read(decode(data).text)
        except formats.FormatError:
            return
        assert read(write(situation)) == situation
        formats.diagram(situation)

    return target


def sealed(body: bytes) -> bytes:
    """The fuzzer could never guess a checksum."""
    return b"%08x %s\n" % (zlib.crc32(body), body)


@dataclass
class Replies:
    lines: list[bytes]

    def write(self, data: bytes, /) -> None: ...

    def readline(self) -> bytes:
        return self.lines.pop(0) if self.lines else b""

    def close(self) -> None: ...


def display_replies(data: bytes) -> None:
    """Whatever the display answers, the host goes on or names a fault."""
    lines = [sealed(line) if line[:1].isdigit() else line + b"\n" for line in data.splitlines()]
    with suppress(DisplayFault):
        Link(Replies(lines), DisplaySettings()).ping()


@cache
def pico() -> subprocess.Popen[bytes]:
    command = ["micropython", "-X", "heapsize=128K", "tests/rigs/pico_launcher.py", "firmware/main.py", os.devnull]
    return subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)


def firmware(data: bytes) -> None:
    """The firmware, under MicroPython, gives each line one reply and still draws. No coverage guides this target."""

    def ask(line: bytes) -> tuple[int, str]:
        requests, replies = pico().stdin, pico().stdout
        assert requests and replies
        requests.write(line)
        return protocol.unseal(replies.readline())

    assert ask(protocol.seal(1, protocol.HELLO)) == (1, protocol.GREETING)
    for line in filter(None, data.splitlines()):
        assert ask(line + b"\n")[1].startswith("ERR")
        assert ask(sealed(line))[1].startswith(("OK", "ERR"))
    assert ask(protocol.seal(2, BAND)) == (2, "OK")


TARGETS: dict[str, tuple[Callable[[bytes], None], list[str]]] = {
    "mat": (match_file, [CLUB, MONEY, formats.write_mat(ILLEGAL)]),
    "sgf": (match_file, [formats.write_sgf(record) for record in (ILLEGAL, formats.replay_text(MONEY).record)]),
    "fibs": (match_file, [FIBS * 2]),
    "xg": (xg_file, ["abcde"]),
    "xgid": (
        position_id(formats.read_xgid, formats.write_xgid),
        ["XGID=-b----E-C---eE---c-e----B-:1:1:1:52:2:4:0:9:10"],
    ),
    "gnubg-id": (position_id(formats.read_gnubg_id, formats.write_gnubg_id), ["4HPwATDgc/ABMA:UYkqAUAAEAAE"]),
    "display": (display_replies, [f"1 {protocol.GREETING}\nnoise\n2 OK\n3 ERR hello\n4 OK\n>>> \n5 OK"]),
    "firmware": (firmware, [f"3 {request}" for request in (BAND, protocol.PALETTE_REQUEST, "PANEL 96 1", "PING")]),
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
    # Without coverage to show their worth, libFuzzer would drop the seeds and try only short inputs.
    blind = ["-keep_seed=1", "-len_control=0", "-reduce_inputs=0"] if target is firmware else []
    atheris.Setup([sys.argv[0], "-timeout=10", *blind, *options, *inputs], target)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
