// An engine's axes and unit of length. See docs/conventions.md.
import { LissomError } from "./error.js";
import type { Convention as WholeConvention } from "./generated/c.js";

/** A preset's name, or what differs from lissom's own: Y up, Z forward, right-handed, in metres. */
export type Convention = "lissom" | "unity" | "unreal" | "blender" | Partial<WholeConvention>;

const own: WholeConvention = { up: "plus_y", forward: "plus_z", handedness: "right", unitsPerMetre: 1 };

const presets = new Map<string, Partial<WholeConvention>>([
  ["lissom", {}],
  ["unity", { handedness: "left" }],
  ["unreal", { up: "plus_z", forward: "plus_x", handedness: "left", unitsPerMetre: 100 }],
  ["blender", { up: "plus_z", forward: "minus_y" }],
]);

/** @internal */
export function wholeConvention(given: Convention = {}): WholeConvention {
  const parts = typeof given === "string" ? presets.get(given) : given;
  if (!parts) throw new LissomError("not_found", `no convention ${JSON.stringify(given)}`);
  const { up = own.up, forward = own.forward, handedness = own.handedness, unitsPerMetre = 1 } = parts;
  // The module has no context yet in which to leave a message.
  if (up.at(-1) === forward.at(-1) || !(unitsPerMetre >= 0.001 && unitsPerMetre <= 1000)) {
    const rule = "two different axes for up and forward, and from 0.001 to 1000 units per metre";
    throw new LissomError("bad_argument", `a convention needs ${rule}`);
  }
  return { up, forward, handedness, unitsPerMetre };
}
