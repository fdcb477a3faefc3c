"""Decimates flybody's meshes and writes them as a GLB with one node for each body."""

# mypy: allow-untyped-calls

from dataclasses import replace

import fast_simplification
import numpy as np
import trimesh
from trimesh.exchange.gltf import export_glb
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from flyrig.builder.flybody import Flybody, Part

# The share of faces to keep. Thin things break up first, and the eyes' facets are what people look at.
KEPT_BY_NAME = {"head_ocelli": 0.04, "head_red": 0.45, "thorax": 0.3, "head": 0.3}
KEPT_BY_MATERIAL = {"membrane": 1.0, "brown": 0.45, "black": 0.28, "bristle-brown": 0.15}
KEPT_OTHERWISE = 0.36
FEWEST_FACES = 300
# The light model is for browsers that draw in software, where a frame's time goes by its triangles.
LIGHT_SHARE, LIGHT_FEWEST_FACES, LIGHT_MOST_FACES = 0.18, 60, 1100
Z_UP_TO_Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], dtype=np.float64)


def _decimate(part: Part, is_light: bool) -> Part:
    kept = KEPT_BY_NAME.get(part.name, KEPT_BY_MATERIAL.get(part.material, KEPT_OTHERWISE))
    target = max(FEWEST_FACES, round(len(part.mesh.faces) * kept))
    if is_light:
        target = min(LIGHT_MOST_FACES, max(LIGHT_FEWEST_FACES, round(target * LIGHT_SHARE)))
    if target >= len(part.mesh.faces):
        return part
    # The simplifier's error thresholds are absolute, and suit a model far larger than a fly.
    points, faces = fast_simplification.simplify(
        part.mesh.vertices * 1000, part.mesh.faces, target_count=target
    )
    return replace(part, mesh=trimesh.Trimesh(points / 1000, faces))


def decimate(fly: Flybody, is_light: bool = False) -> Flybody:
    return replace(fly, parts=[_decimate(part, is_light) for part in fly.parts])


def to_glb(fly: Flybody) -> bytes:
    scene = trimesh.Scene()
    scene.graph.update(frame_to="flybody", matrix=Z_UP_TO_Y_UP)
    for body in fly.bodies:
        scene.graph.update(frame_from=body.parent or "flybody", frame_to=body.name, matrix=body.offset)
    for part in fly.parts:
        colour = fly.colours[part.material]
        material = PBRMaterial(
            name=part.material,
            baseColorFactor=colour,
            metallicFactor=0,
            roughnessFactor=0.45,
            alphaMode="BLEND" if colour[3] < 1 else "OPAQUE",
        )
        mesh = trimesh.Trimesh(part.mesh.vertices, part.mesh.faces, visual=TextureVisuals(material=material))
        name = f"{part.name}_mesh"
        scene.add_geometry(mesh, node_name=name, geom_name=name, parent_node_name=part.body)
    # A viewer derives the normals, and the file is a quarter smaller without them.
    return bytes(export_glb(scene, include_normals=False))
