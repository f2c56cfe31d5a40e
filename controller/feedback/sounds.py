"""The buzzer's few tunes. They differ in rhythm as well as pitch, since a piezo's pitch is poor."""

from typing import NamedTuple


class Note(NamedTuple):
    hertz: float
    """Zero is a rest."""
    seconds: float


Sound = tuple[Note, ...]

ERROR: Sound = (Note(330, 0.18), Note(0, 0.05), Note(247, 0.35))
QUESTION: Sound = (Note(587, 0.1), Note(0, 0.04), Note(784, 0.16))
MENDED: Sound = (Note(880, 0.08),)
START: Sound = (Note(523, 0.08), Note(784, 0.12))
WIN: Sound = (Note(523, 0.12), Note(659, 0.12), Note(784, 0.12), Note(880, 0.3))
FLAG: Sound = (Note(880, 0.25), Note(0, 0.1)) * 3
