// The game's own shapes, which simulated bodies stay out of.
import type { Heap } from "./engine/heap.js";
import { onlyKeys } from "./engine/keys.js";
import * as c from "./generated/c.js";
import type { Quat, Vec3 } from "./math.js";

export interface WorldSurface {
  /** The coefficient, from 0 to 10; 0.5 by default. */
  friction?: number;
  /** The character that has this number passes through it: give it to that character's capsules. */
  owner?: number;
}

/** In world space, in metres or the convention's unit. */
export interface World {
  /** Bodies stay on the side that each normal points to. */
  planes?: readonly (WorldSurface & { point: Vec3; normal: Vec3 })[];
  spheres?: readonly (WorldSurface & { center: Vec3; radius: number })[];
  capsules?: readonly (WorldSurface & { a: Vec3; b: Vec3; radius: number })[];
  /** `size` is the full edge lengths. */
  boxes?: readonly (WorldSurface & { center: Vec3; size: Vec3; rotation?: Quat })[];
}

const checkedWorld = onlyKeys<World>("planes", "spheres", "capsules", "boxes");
const zero = { x: 0, y: 0, z: 0 };
const noTurn = { ...zero, w: 1 };

const halfSum = (a: Vec3, b: Vec3, sign: number) => ({
  x: (a.x + sign * b.x) / 2,
  y: (a.y + sign * b.y) / 2,
  z: (a.z + sign * b.z) / 2,
});

/** @internal Returns the address of the colliders, and their number. */
export function putWorld(heap: Heap, world: World): [number, number] {
  const { planes = [], spheres = [], capsules = [], boxes = [] } = checkedWorld(world);
  const all: c.WorldCollider[] = [];
  const add = (
    shape: c.WorldShape,
    { friction = 0.5, owner = 0 }: WorldSurface,
    position: Vec3,
    extent: Vec3,
    radius = 0,
    rotation: Quat = noTurn,
  ) => all.push({ position, shape, owner, extent, radius, rotation, friction });
  for (const plane of planes) add("plane", plane, plane.point, plane.normal);
  for (const sphere of spheres) add("sphere", sphere, sphere.center, zero, sphere.radius);
  for (const one of capsules)
    add("capsule", one, halfSum(one.a, one.b, 1), halfSum(one.b, one.a, -1), one.radius);
  for (const box of boxes) add("box", box, box.center, halfSum(box.size, zero, 1), 0, box.rotation);
  return [heap.putArray(c.worldCollider, all), all.length];
}
