"""A passive piezo on a PWM pin."""

import threading

import gpiozero

from controller.feedback.sounds import Sound

LOUDEST_DUTY = 0.5


class Buzzer:
    """Plays in the background. A new sound cuts the last one short."""

    def __init__(self, pin: int) -> None:
        self._device = gpiozero.PWMOutputDevice(pin)
        self._player: threading.Thread | None = None
        self._hush = threading.Event()

    def play(self, sound: Sound) -> None:
        self._silence()
        if not self._device.closed:
            self._player = threading.Thread(target=self._sound, args=(sound,), name="buzzer", daemon=True)
            self._player.start()

    def wait(self) -> None:
        """Returns when the sound has ended."""
        if player := self._player:
            player.join()

    def close(self) -> None:
        self._silence()
        self._device.close()

    def _silence(self) -> None:
        self._hush.set()
        self.wait()
        self._hush.clear()

    def _sound(self, sound: Sound) -> None:
        for hertz, seconds in sound:
            if hertz:
                self._device.frequency = hertz
            self._device.value = LOUDEST_DUTY if hertz else 0
            if self._hush.wait(seconds):
                break
        self._device.off()
