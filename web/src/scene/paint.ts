import { CanvasTexture, SRGBColorSpace } from "three";

export const MONO = '"JetBrains Mono", ui-monospace, monospace';
export const SANS = "Inter, system-ui, sans-serif";

export function surface(width: number, height: number): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  // Painted on the processor, so that it never waits behind a slow 3D frame.
  return canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
}

export function textureOf(pen: CanvasRenderingContext2D): CanvasTexture {
  const texture = new CanvasTexture(pen.canvas);
  texture.colorSpace = SRGBColorSpace;
  return texture;
}

/** A repeatable stream of numbers in 0..1, so that the room looks the same on every visit. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
