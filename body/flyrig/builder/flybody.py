"""The flybody model as the dm-control wheel has it, and its forward kinematics by MuJoCo's conventions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

import numpy as np
import trimesh
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

Array = NDArray[np.float64]

FOLDER = "dm_control/locomotion/walkers/assets/fruitfly_v2/"
MESH_SCALE = 0.1


@dataclass(frozen=True)
class Joint:
    name: str
    axis: Array
    low: float
    high: float


@dataclass(frozen=True)
class Body:
    name: str
    parent: str | None
    offset: Array  # 4x4, from the parent, with every joint at zero
    joints: list[Joint]


def place(bodies: Iterable[Body], root: Array, angles: Mapping[str, Array]) -> dict[str, Array]:
    """Return where each body is in a batch of poses, as n x 4 x 4. Parents must come before their children.

    `root` is n x 6: the thorax's position, then its rotation vector. A joint not in `angles` is at zero.
    """
    placed: dict[str, Array] = {}
    for body in bodies:
        if body.parent is None:
            frame = np.tile(np.eye(4), (len(root), 1, 1))
            frame[:, :3, :3] = Rotation.from_rotvec(root[:, 3:]).as_matrix()
            frame[:, :3, 3] = root[:, :3]
        else:
            frame = placed[body.parent] @ body.offset
        for joint in body.joints:
            if joint.name in angles:
                turn = Rotation.from_rotvec(np.outer(angles[joint.name], joint.axis)).as_matrix()
                frame[:, :3, :3] = frame[:, :3, :3] @ turn
        placed[body.name] = frame
    return placed


@dataclass(frozen=True)
class Part:
    name: str
    body: str
    material: str
    mesh: trimesh.Trimesh  # in its body's frame


@dataclass(frozen=True)
class Flybody:
    bodies: list[Body]
    parts: list[Part]
    colours: dict[str, list[float]]
    claw_tips: dict[str, Array]  # by body, in its frame


def _numbers(text: str) -> Array:
    return np.array(text.split(), dtype=np.float64)


def _offset(element: Element) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_quat(np.roll(_numbers(element.get("quat", "1 0 0 0")), -1)).as_matrix()
    matrix[:3, 3] = _numbers(element.get("pos", "0 0 0"))
    return matrix


def _joint_classes(default: Element, inherited: dict[str, str]) -> dict[str, dict[str, str]]:
    joint = default.find("joint")
    own = inherited | (joint.attrib if joint is not None else {})
    classes = {default.get("class", ""): own}
    for child in default.findall("default"):
        classes |= _joint_classes(child, own)
    return classes


def _mesh(data: bytes) -> trimesh.Trimesh:
    vertices, normals, uvs, faces = (int(count) for count in np.frombuffer(data, "<i4", 4))
    points = np.frombuffer(data, "<f4", 3 * vertices, 16).reshape(-1, 3)
    corners = np.frombuffer(data, "<i4", 3 * faces, 16 + 4 * (3 * vertices + 3 * normals + 2 * uvs))
    return trimesh.Trimesh(points * MESH_SCALE, corners.reshape(-1, 3))  # welds the vertices too


def read_flybody(wheel: ZipFile) -> Flybody:
    model = ElementTree.fromstring(wheel.read(FOLDER + "fruitfly.xml"))
    classes = _joint_classes(model.findall("default")[0], {})
    files = {mesh.attrib["name"]: mesh.attrib["file"] for mesh in model.findall("asset/mesh")}
    colours = {
        material.attrib["name"]: [float(value) for value in material.attrib["rgba"].split()]
        for material in model.findall("asset/material")
    }
    fly = Flybody([], [], colours, {})

    def visit(element: Element, parent: str | None, child_class: str) -> None:
        name, child_class = element.attrib["name"], element.get("childclass", child_class)
        joints = []
        for joint in element.findall("joint"):
            values = classes[joint.get("class", child_class)] | joint.attrib
            low, high = map(float, values["range"].split())
            joints.append(Joint(values["name"], _numbers(values["axis"]), low, high))
        fly.bodies.append(Body(name, parent, _offset(element), joints))
        for geom in element.findall("geom[@mesh]"):
            mesh = _mesh(wheel.read(FOLDER + files[geom.attrib["mesh"]]))
            mesh.apply_transform(_offset(geom))
            fly.parts.append(Part(geom.attrib["name"], name, geom.get("material", "body"), mesh))
        if name.startswith("claw_"):
            fly.claw_tips[name] = _numbers(element.findall("site")[0].attrib["fromto"])[3:]
        for child in element.findall("body"):
            visit(child, name, child_class)

    visit(model.findall("worldbody/body")[0], None, "")
    return fly
