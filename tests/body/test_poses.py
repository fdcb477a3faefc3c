"""The shipped poses, applied to the shipped meshes, with kinematics that share no code with the solver."""

import json

import numpy as np
import pytest
import trimesh
from trimesh.transformations import rotation_matrix, transform_points

from flyrig import ASSETS, keyboard

RIG = json.loads((ASSETS / "rig.json").read_text())
POSES = {name: np.array(values) for name, values in RIG["poses"].items()}
LEGS = [f"T{pair}_{side}" for pair in (1, 2, 3) for side in ("left", "right")]
TOUCH = 0.0004  # 4 micrometres, a tenth of a key's travel
every_key = pytest.mark.parametrize("key", keyboard.KEYS, ids=lambda key: key.name)


@pytest.fixture(scope="module")
def scene():
    return trimesh.load_scene(ASSETS / "fly.glb")


def posed_meshes(scene, pose):
    """The vertices of each body's meshes, Z up."""
    angles = dict(zip(RIG["posed_joints"], pose[6:], strict=True))
    tree, meshes = scene.graph.transforms, {}

    def visit(node, frame):
        for joint in RIG["joints"]:
            if joint["body"] == node and joint["name"] in angles:
                frame = frame @ rotation_matrix(angles[joint["name"]], joint["axis"])
        for child in tree.children[node]:
            if child in scene.geometry:
                points = transform_points(scene.geometry[child].vertices, frame)
                meshes[node] = np.vstack([meshes.get(node, points[:0]), points])
            else:
                visit(child, frame @ tree.edge_data[node, child]["matrix"])

    root = rotation_matrix(np.linalg.norm(pose[3:6]), pose[3:6])
    root[:3, 3] = pose[:3]
    visit("thorax", root)
    return meshes


def lowest(points):
    return points[points[:, 2].argmin()]


def over(key, points):
    half_depth = (keyboard.PITCH - keyboard.KEY_GAP) / 2
    return (abs(points[..., 0] - key.x) <= half_depth) & (abs(points[..., 1] - key.y) <= key.width / 2)


def test_the_model_is_the_whole_flybody(scene):
    assert len(posed_meshes(scene, POSES["stand"])) == 67
    assert len(scene.geometry) == 85
    assert 80_000 < sum(len(mesh.faces) for mesh in scene.geometry.values()) < 110_000


def test_the_light_model_has_the_same_parts_in_the_same_places(scene):
    light = trimesh.load_scene(ASSETS / "fly-light.glb")
    assert sum(len(mesh.faces) for mesh in light.geometry.values()) < 20_000
    assert light.geometry.keys() == scene.geometry.keys()
    for name, mesh in light.geometry.items():
        assert mesh.bounds == pytest.approx(scene.geometry[name].bounds, abs=0.02), name


def test_the_rig_was_built_from_this_keyboard():
    built = [
        (key["name"], key["characters"], key["x"], key["y"], key["width"]) for key in RIG["keyboard"]["keys"]
    ]
    assert built == [(key.name, key.characters, key.x, key.y, key.width) for key in keyboard.KEYS]


def test_every_pose_is_within_the_joint_limits():
    limits = {joint["name"]: joint["range"] for joint in RIG["joints"]}
    assert limits["tibia_T1_left"] == [-1.35, 1.3]  # as in flybody's XML
    low, high = np.array([limits[name] for name in RIG["posed_joints"]]).T
    assert [name for name, pose in POSES.items() if ((pose[6:] < low) | (pose[6:] > high)).any()] == []


def test_the_fly_stands_on_the_desk_and_the_palm_rest(scene):
    meshes = posed_meshes(scene, POSES["stand"])
    for leg in LEGS:
        surface = keyboard.CASE_TOP if leg.startswith("T1") else keyboard.DESK
        assert lowest(meshes[f"claw_{leg}"])[2] == pytest.approx(surface, abs=TOUCH)
    assert min(points[:, 2].min() for points in meshes.values()) > keyboard.DESK - TOUCH


@every_key
def test_a_front_claw_presses_its_key_and_nothing_touches_another(scene, key):
    meshes = posed_meshes(scene, POSES[f"press {key.name}"])
    contact = lowest(meshes[f"claw_T1_{key.side}"])
    assert over(key, contact)
    assert contact[2] == pytest.approx(keyboard.KEY_TOP - keyboard.KEY_TRAVEL, abs=TOUCH)
    points = np.vstack(list(meshes.values()))
    sunk = points[points[:, 2] < keyboard.KEY_TOP - TOUCH]
    assert [other.name for other in keyboard.KEYS if over(other, sunk).any()] == [key.name]


@every_key
def test_the_claw_hovers_over_its_key(scene, key):
    contact = lowest(posed_meshes(scene, POSES[f"hover {key.name}"])[f"claw_T1_{key.side}"])
    assert over(key, contact)
    assert contact[2] > keyboard.KEY_TOP + keyboard.KEY_TRAVEL


@every_key
def test_the_other_five_legs_stay_planted(scene, key):
    standing = posed_meshes(scene, POSES["stand"])
    press, hover = POSES[f"press {key.name}"], POSES[f"hover {key.name}"]
    for pose in (press, hover, (press + hover) / 2, (POSES["stand"] + hover) / 2):
        meshes = posed_meshes(scene, pose)
        for leg in set(LEGS) - {f"T1_{key.side}"}:
            now, before = meshes[f"claw_{leg}"], standing[f"claw_{leg}"]
            assert lowest(now)[2] == pytest.approx(lowest(before)[2], abs=0.0015)
            assert np.linalg.norm(now.mean(axis=0) - before.mean(axis=0)) < 0.003  # a claw is 0.01 long
