// flyrig's rig.json: the joints, the solved poses and the keyboard they were solved for.
import { getJson } from "../api/http";

export type SoundKind = "key" | "space" | "enter" | "back";

export interface Key {
  name: string;
  characters: string;
  x: number;
  y: number;
  width: number;
  sound: SoundKind;
}

export interface Rig {
  joints: { name: string; body: string; axis: [number, number, number]; range: [number, number] }[];
  posed_joints: string[];
  /** The thorax's position and rotation vector, then the angles of `posed_joints`. */
  poses: Record<string, number[]>;
  seconds_per_character: number;
  keyboard: {
    desk: number;
    case_top: number;
    key_top: number;
    key_travel: number;
    key_depth: number;
    near_edge: number;
    palm_rest: number;
    width: number;
    depth: number;
    compose_key: string;
    keys: Key[];
  };
}

export const loadRig = () => getJson<Rig>("static/rig.json");
