// The stage's stairs and ledge. They are boxes of the recorded world, so hair and capes meet them too.
import type { Character } from "lissom";
import { rounded, type Colliders, type Triple } from "./recording";

const [rise, tread, steps] = [0.17, 0.3, 6];

/** 1 for a character of about a person's size, which gets real stairs. */
export function scaleOf(character: Character): number {
  const { min, max } = character.bounds();
  const size = Math.max(max.y - min.y, 0.7 * (max.x - min.x), 0.7 * (max.z - min.z));
  return (size > 1 && size < 2.8) || !(size > 0) ? 1 : Number((size / 1.8).toPrecision(2));
}

/** To one side of the way that a character first faces, and behind it as the camera first sees it. */
export function stairsAndLedge(scale: number): Colliders["boxes"] {
  const box = (x: number, z: number, size: Triple) => ({
    center: [x, size[1] / 2, z].map((part) => rounded(part * scale, 6)) as Triple,
    size: size.map((part) => rounded(part * scale, 6)) as Triple,
  });
  const stairs = Array.from({ length: steps }, (_, i) =>
    box(-4.5, -3, [5 - 2 * tread * i, rise * (i + 1), 4]),
  );
  return [...stairs, box(-3.5, 2.5, [2, 1, 3])];
}

/** The height at which a ray cast down through that place hits. */
export function groundAt({ boxes = [] }: Colliders = {}, x: number, z: number): number {
  let height = 0;
  for (const { center, size } of boxes) {
    if (2 * Math.abs(x - center[0]) <= size[0] && 2 * Math.abs(z - center[2]) <= size[2])
      height = Math.max(height, center[1] + size[1] / 2);
  }
  return height;
}
