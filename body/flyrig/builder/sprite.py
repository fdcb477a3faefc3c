"""Trims the sixteen key recordings, evens out their loudness, and joins them into one sprite."""

import io
from zipfile import ZipFile

import numpy as np
import soundfile

from flyrig.sound import PITCH_SPREAD, SAMPLE_RATE, TAP_SAMPLES, Samples

PROFILES = "keyboardsounds/profiles"
SWITCHES = ("holy-panda", "mx-brown", "mx-black", "gateron-black-ink")
FILES = {"key": "press_key1", "space": "press_space", "enter": "press_enter", "back": "press_back"}
PEAK = 0.5
LONGEST = int(TAP_SAMPLES * (1 - PITCH_SPREAD))  # ends before the next tap, even at the lowest pitch
LEAD_IN, FADE_OUT, SILENCE = 44, 441, 441


def _clip(mp3: bytes) -> Samples:
    samples, _ = soundfile.read(io.BytesIO(mp3), dtype="float32")
    level = np.abs(samples)
    start = max(0, int(np.argmax(level > 0.08 * level.max())) - LEAD_IN)
    clip: Samples = samples[start : start + LONGEST].copy()
    clip[:LEAD_IN] *= np.linspace(0, 1, LEAD_IN, dtype=np.float32)
    clip[-FADE_OUT:] *= np.linspace(1, 0, FADE_OUT, dtype=np.float32)
    clip *= PEAK / np.abs(clip).max()
    return clip


def make_sprite(wheel: ZipFile) -> tuple[bytes, list[dict[str, object]]]:
    """Return the WAV file, and where each recording is in it, in samples."""
    pieces: list[Samples] = []
    clips: list[dict[str, object]] = []
    for switch in SWITCHES:
        for sound, file in FILES.items():
            clip = _clip(wheel.read(f"{PROFILES}/{switch}/{file}.mp3"))
            clips.append(
                {"switch": switch, "sound": sound, "start": sum(map(len, pieces)), "length": len(clip)}
            )
            pieces += [clip, np.zeros(SILENCE, np.float32)]
    wav = io.BytesIO()
    soundfile.write(wav, np.concatenate(pieces), SAMPLE_RATE, "PCM_16", format="WAV")
    return wav.getvalue(), clips
