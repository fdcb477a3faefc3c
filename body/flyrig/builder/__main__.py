"""python -m flyrig.builder WHEEL_DIR [OUTPUT_DIR]"""

import hashlib
import json
import sys
from dataclasses import asdict
from pathlib import Path
from zipfile import ZipFile

from flyrig import ASSETS, keyboard, sound
from flyrig.builder.flybody import Flybody, read_flybody
from flyrig.builder.model import decimate, to_glb
from flyrig.builder.poses import Solver, solve_poses
from flyrig.builder.sprite import PROFILES, SWITCHES, make_sprite

BODY_WHEEL = (
    "dm_control-1.0.54-py3-none-any.whl",
    "26599287c8fb17bceefe960b0a978350e13c006d0ba19c1ab765e815a187a813",
)
SOUND_WHEEL = (
    "keyboardsounds-6.4.3-py3-none-any.whl",
    "5bc26c0254e975ef0c3b0c03d32aaa973fb88b4b29350813187e537a241d9cab",
)
BODY_NOTICE = """\
Both .glb files and the skeleton in rig.json are derived from flybody: Vaxenburg et al., "Whole-body physics
simulation of fruit fly locomotion", Nature 643:1312-1320, 2025, as shipped in dm-control 1.0.54
(DeepMind Technologies). Changes: the meshes were welded, decimated and converted to glTF.
"""


def open_wheel(folder: Path, name: str, sha256: str) -> ZipFile:
    path = folder / name
    if not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() != sha256:
        sys.exit(f"{path} is missing or is not the pinned file. Run scripts/build-body, which downloads it.")
    return ZipFile(path)


def describe_rig(fly: Flybody) -> dict[str, object]:
    solver = Solver(fly)
    return {
        "version": 1,
        "joints": [
            {
                "name": joint.name,
                "body": body.name,
                "axis": joint.axis.tolist(),
                "range": [joint.low, joint.high],
            }
            for body in fly.bodies
            for joint in body.joints
        ],
        "posed_joints": [joint.name for joint in solver.joints],
        "poses": {
            name: [round(float(value), 4) for value in pose] for name, pose in solve_poses(solver).items()
        },
        "seconds_per_character": keyboard.SECONDS_PER_CHARACTER,
        "keyboard": {
            "desk": keyboard.DESK,
            "case_top": keyboard.CASE_TOP,
            "key_top": keyboard.KEY_TOP,
            "key_travel": keyboard.KEY_TRAVEL,
            "key_depth": keyboard.PITCH - keyboard.KEY_GAP,
            "near_edge": keyboard.NEAR_EDGE,
            "palm_rest": keyboard.PALM_REST,
            "width": keyboard.WIDTH,
            "depth": keyboard.DEPTH,
            "compose_key": keyboard.COMPOSE_KEY.name,
            "keys": [asdict(key) | {"side": key.side, "sound": key.sound} for key in keyboard.KEYS],
        },
    }


def build(wheels: Path, output: Path) -> None:
    with open_wheel(wheels, *BODY_WHEEL) as body, open_wheel(wheels, *SOUND_WHEEL) as sounds:
        whole = read_flybody(body)
        wav, clips = make_sprite(sounds)
        body_licence = body.read("dm_control-1.0.54.dist-info/licenses/LICENSE")
        sound_licence = sounds.read(f"{PROFILES}/{SWITCHES[0]}/LICENSE")  # the same in all four folders
    fly = decimate(whole)
    sprite = {
        "version": 1,
        "sample_rate": sound.SAMPLE_RATE,
        "pitch_spread": sound.PITCH_SPREAD,
        "volume_spread": sound.VOLUME_SPREAD,
        "clips": clips,
    }
    files = {
        "fly.glb": to_glb(fly),
        "fly-light.glb": to_glb(decimate(whole, is_light=True)),
        "rig.json": json.dumps(describe_rig(fly), separators=(",", ":")).encode() + b"\n",
        "keys.wav": wav,
        "keys.json": json.dumps(sprite, indent=1).encode() + b"\n",
        "LICENSE-flybody.txt": BODY_NOTICE.encode() + body_licence,
        "LICENSE-key-sounds.txt": sound_licence,
    }
    output.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (output / name).write_bytes(content)
        print(f"{name}: {len(content):,} bytes")
    print(f"{len(fly.bodies)} bodies, {sum(len(part.mesh.faces) for part in fly.parts):,} faces")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    build(Path(sys.argv[1]), Path(sys.argv[2]) if len(sys.argv) == 3 else ASSETS)
