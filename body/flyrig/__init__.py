"""The fly's body and its keyboard: an articulated model, keystroke poses and key sounds."""

from pathlib import Path

ASSETS = Path(__file__).parent / "assets"
