"""The keyboard: where each key is, and which key types a character.

Lengths are in flybody's centimetres. Z is up, the fly looks along +X, and +Y is its left.
"""

import unicodedata
from dataclasses import dataclass
from typing import Literal

import regex

SECONDS_PER_CHARACTER = 0.12  # 100 words a minute, at five characters a word

DESK = -0.132  # the height of the floor under flybody's standing pose
PITCH = 0.0185
KEY_GAP = 0.0025
CASE_TOP = DESK + 0.008
KEY_TOP = CASE_TOP + 0.008
KEY_TRAVEL = 0.004
NEAR_EDGE = 0.118  # of the row with the space bar
PALM_REST = 0.024  # the strip of the case before that row, where the front claws wait

Sound = Literal["key", "space", "enter", "back"]


@dataclass(frozen=True)
class Key:
    name: str
    characters: str
    x: float
    y: float
    width: float

    @property
    def side(self) -> Literal["left", "right"]:
        return "left" if self.y > 0 else "right"

    @property
    def sound(self) -> Sound:
        special: dict[str, Sound] = {"Space": "space", "Enter": "enter", "Backspace": "back"}
        return special.get(self.name, "key")


_Cap = tuple[str, str, float]  # name, characters, width in keys


def _caps(plain: str, shifted: str) -> list[_Cap]:
    return [(low.upper(), low + high, 1) for low, high in zip(plain, shifted, strict=True)]


_ROWS: list[list[_Cap]] = [
    [
        ("Left Ctrl", "", 1.5),
        ("Left Fn", "", 1.25),
        ("Left Alt", "", 1.5),
        ("Space", " ", 6.25),
        ("Right Alt", "", 1.5),
        ("Right Fn", "", 1.5),
        ("Right Ctrl", "", 1.5),
    ],
    [("Left Shift", "", 2.25), *_caps("zxcvbnm,./", "ZXCVBNM<>?"), ("Right Shift", "", 2.75)],
    [("Caps", "", 1.75), *_caps("asdfghjkl;'", 'ASDFGHJKL:"'), ("Enter", "\n", 2.25)],
    [("Tab", "\t", 1.5), *_caps("qwertyuiop[]", "QWERTYUIOP{}"), ("\\", "\\|", 1.5)],
    [*_caps("`1234567890-=", "~!@#$%^&*()_+"), ("Backspace", "\b", 2)],
]
WIDTH = 15 * PITCH
DEPTH = len(_ROWS) * PITCH


def _lay_out() -> list[Key]:
    keys = []
    for row, caps in enumerate(_ROWS):
        left = WIDTH / 2
        for name, characters, span in caps:
            x, y = NEAR_EDGE + (row + 0.5) * PITCH, left - span * PITCH / 2
            keys.append(Key(name, characters, round(x, 6), round(y, 6), round(span * PITCH - KEY_GAP, 6)))
            left -= span * PITCH
    return keys


KEYS = _lay_out()
COMPOSE_KEY = next(key for key in KEYS if key.name == "Right Alt")
_BY_CHARACTER = {character: key for key in KEYS for character in key.characters}


def characters(text: str) -> list[str]:
    """Split text as a reader would, so that an accented letter or an emoji is one tap."""
    return regex.findall(r"\X", text)


def key_for(character: str) -> Key:
    """An accented letter is on its plain letter's key, and whatever has no key is on the compose key."""
    plain = unicodedata.normalize("NFD", character.replace("\r\n", "\n"))[:1]
    return _BY_CHARACTER.get(plain, COMPOSE_KEY)
