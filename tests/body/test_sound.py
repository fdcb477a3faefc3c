import json
import random
import string

import numpy as np
import soundfile

from flyrig import ASSETS, keyboard, sound


def test_every_printable_character_has_a_key_of_its_own():
    for character in string.ascii_letters + string.digits + string.punctuation + " \n\t":
        assert character in keyboard.key_for(character).characters


def test_accents_and_emoji_are_one_tap_each():
    text = "e\u0301ñ👩‍👩‍👧🇵🇹\r\n"
    assert keyboard.characters(text) == ["e\u0301", "ñ", "👩‍👩‍👧", "🇵🇹", "\r\n"]
    keys = [keyboard.key_for(character).name for character in keyboard.characters(text)]
    assert keys == ["E", "N", "Right Alt", "Right Alt", "Enter"]


def test_the_sprite_holds_sixteen_different_recordings_of_one_loudness():
    clips = [clip for group in sound.recordings().values() for clip in group]
    assert len({clip.tobytes() for clip in clips}) == 16
    assert np.allclose([np.abs(clip).max() for clip in clips], 0.5, atol=0.001)
    assert max(map(len, clips)) / (1 - sound.PITCH_SPREAD) <= sound.TAP_SAMPLES
    assert json.loads((ASSETS / "keys.json").read_text())["pitch_spread"] == sound.PITCH_SPREAD


def test_no_two_taps_sound_the_same():
    assert len({block.tobytes() for _, block in sound.taps("a" * 40, random.Random(1))}) == 40


def test_a_wav_has_one_tap_every_120_ms_and_silence_between_prompts(tmp_path):
    seconds = sound.write_wav(tmp_path / "typing.wav", ["Fix 🪰", "it"], pause_seconds=0.24)
    samples, rate = soundfile.read(tmp_path / "typing.wav")
    assert (rate, seconds) == (44_100, 9 * 0.12)
    blocks = np.abs(samples).reshape(9, -1)
    assert list(blocks[:, : 44_100 // 50].max(axis=1) > 0.03) == [True] * 5 + [False] * 2 + [True] * 2
    assert blocks.max() < 1


def test_the_licences_ship_with_the_assets():
    assert "Apache License" in (ASSETS / "LICENSE-flybody.txt").read_text()
    assert "Thomas Lai" in (ASSETS / "LICENSE-key-sounds.txt").read_text()
