"""Typing as audio: one key recording for each character, never twice quite the same."""

import json
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from flyrig import ASSETS
from flyrig.keyboard import SECONDS_PER_CHARACTER, characters, key_for

SAMPLE_RATE = 44_100
TAP_SAMPLES = round(SECONDS_PER_CHARACTER * SAMPLE_RATE)
PITCH_SPREAD = 0.04
VOLUME_SPREAD = 0.15

Samples = NDArray[np.float32]


@cache
def recordings() -> dict[str, list[Samples]]:
    """Return the sprite cut into its recordings, by the kind of key."""
    sprite, _ = soundfile.read(ASSETS / "keys.wav", dtype="float32")
    found: dict[str, list[Samples]] = {}
    for clip in json.loads((ASSETS / "keys.json").read_text())["clips"]:
        found.setdefault(clip["sound"], []).append(sprite[clip["start"] : clip["start"] + clip["length"]])
    return found


def taps(text: str, chance: random.Random) -> Iterator[tuple[str, Samples]]:
    """Yield each character with its 120 ms of sound. No recording is longer, so the blocks just follow on."""
    for character in characters(text):
        recording = chance.choice(recordings()[key_for(character).sound])
        pitch = 1 + chance.uniform(-PITCH_SPREAD, PITCH_SPREAD)
        volume = 1 + chance.uniform(-VOLUME_SPREAD, VOLUME_SPREAD)
        block = np.interp(np.arange(TAP_SAMPLES) * pitch, np.arange(len(recording)), recording, right=0)
        yield character, (block * volume).astype(np.float32)


def write_wav(path: Path, prompts: list[str], seed: int = 0, pause_seconds: float = 1.0) -> float:
    """Write the prompts being typed, with a pause between them, and return the length in seconds."""
    chance = random.Random(seed)
    with (
        path.open("wb") as file,
        soundfile.SoundFile(file, "w", SAMPLE_RATE, 1, "PCM_16", format="WAV") as wav,
    ):
        for index, prompt in enumerate(prompts):
            if index:
                wav.write(np.zeros(round(pause_seconds * SAMPLE_RATE), np.float32))
            for _, block in taps(prompt, chance):
                wav.write(block)
        return float(wav.frames / SAMPLE_RATE)
