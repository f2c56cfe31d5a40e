"""What the kinds of camera have in common."""

from collections.abc import Generator

from controller.formats.errors import phrase
from vision.frame import Frame, Picture


class CameraError(Exception):
    """The camera gives no pictures. The message names the cause and what to do."""


class Source:
    """One camera. Only `interrupt` may be called from another thread than the one that takes the pictures."""

    name: str
    remedy: str = phrase("Check its connection.")
    """What to do when it falls silent."""
    live = True
    """A live source never ends, and its sensor's noise makes every picture differ from the last."""
    connects_itself = False
    """A phone does, whenever its owner is ready, and it sends a picture only when it has a new one."""
    locks_as_metered = False
    """True if `lock` sets known values, so that its effect on the picture needs no check."""

    def pictures(self) -> Generator[Frame | Picture | bytes]:
        """Connects, and yields pictures or JPEGs as they come, or frames if it knows when each was taken.

        Raises CameraError when the connection fails.
        """
        raise NotImplementedError

    def interrupt(self) -> None:
        """Ends a wait for a picture, unless such waits end soon by themselves."""

    def lock(self) -> bool:
        """Keeps the present focus, exposure and white balance from now on, and says whether that could be done."""
        return False

    def unlock(self) -> None:
        """Lets the camera meter the light again."""
