"""Plays blocks of samples on the default output device."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from flyrig.sound import SAMPLE_RATE, Samples


class NoSound(Exception):
    """This says why nothing can be played, and gives the cure."""


@contextmanager
def open_speaker() -> Iterator[Callable[[Samples], None]]:
    try:
        import sounddevice  # raises on import where PortAudio is missing
    except OSError:
        raise NoSound("PortAudio is not installed (on Debian and Ubuntu, install libportaudio2).") from None
    try:
        stream = sounddevice.OutputStream(SAMPLE_RATE, channels=1, dtype="float32")
        stream.start()
    except sounddevice.PortAudioError:
        raise NoSound("No audio output device was found. Connect one, or use `flyorch sound`.") from None

    def play(block: Samples) -> None:
        try:
            stream.write(block)
        except sounddevice.PortAudioError:
            raise NoSound("The audio output device went away.") from None

    try:
        yield play
    finally:
        stream.stop(ignore_errors=True)
        stream.close(ignore_errors=True)
