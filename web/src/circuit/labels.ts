// Finds room for words, so that none lies on another.

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export const overlap = (one: Box, other: Box) =>
  one.x < other.x + other.width &&
  other.x < one.x + one.width &&
  one.y < other.y + other.height &&
  other.y < one.y + one.height;

export class Room {
  constructor(
    private readonly width: number,
    private readonly height: number,
    private readonly taken: Box[],
  ) {}

  /** Takes the first of the boxes that is free, once it has been moved in from the edges. */
  take(choices: Box[]): Box | undefined {
    const found = choices
      .map((box) => ({
        ...box,
        x: Math.max(0, Math.min(box.x, this.width - box.width)),
        y: Math.max(0, Math.min(box.y, this.height - box.height)),
      }))
      .find((box) => !this.taken.some((other) => overlap(box, other)));
    if (found) this.taken.push(found);
    return found;
  }
}

/** Below a disc, above it, and then to its sides, at first close by and then a line further off. */
export function around([x, y]: [number, number], radius: number, width: number, height: number): Box[] {
  const [centred, level, gap] = [x - width / 2, y - height / 2, radius + 2];
  const [left, right] = [x - gap - width, x + gap];
  return [0, height].flatMap((further) => {
    const [below, above] = [y + gap + further, y - gap - height - further];
    const corners = [
      ...[centred, x - radius, x + radius - width].flatMap((at) => [
        [at, below],
        [at, above],
      ]),
      [right, level],
      [left, level],
    ] as [number, number][];
    return corners.map(([x, y]) => ({ x, y, width, height }));
  });
}
