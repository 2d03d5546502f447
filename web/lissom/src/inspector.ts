import type { Engine, Listener } from "./engine/engine.js";
import type { Quat, Vec3 } from "./math.js";

/** Something to draw, in model space. */
export interface DebugShape {
  kind: "point" | "line" | "box" | "cone" | "plane" | "sphere" | "capsule";
  /** Such as "body", "inside", "outside" or "target". */
  role: string;
  /** Its place in the node's own list of such things. */
  index: number;
  /** The centre, the start, a cone's apex or a point on the plane. */
  a: Vec3;
  /** The end, a box's edge lengths, a cone's axis at its length or the plane's normal. */
  b: Vec3;
  /** Of a box. */
  rotation: Quat;
  /** A radius, or a cone's half-angle. */
  size: number;
}

/** What one node did in the last update. */
export interface NodeTrace {
  name: string;
  type: string;
  weight: number;
  /** The weight that it handed to each of its inputs. */
  links: { input: string; weight: number }[];
  /** The part that each of its clips, states or montages has in it. */
  shares: { name: string; weight: number }[];
  facts: Map<string, number | string>;
  shapes: DebugShape[];
}

/** @internal */
export function inspect(engine: Engine, character: number): NodeTrace[] {
  const nodes: NodeTrace[] = [];
  const listener: Listener = {
    node: (name, type, weight) =>
      nodes.push({ name, type, weight, links: [], shares: [], facts: new Map(), shapes: [] }),
    link: (input, weight) => nodes.at(-1)?.links.push({ input, weight }),
    share: (name, weight) => nodes.at(-1)?.shares.push({ name, weight }),
    number: (key, value) => nodes.at(-1)?.facts.set(key, value),
    text: (key, value) => nodes.at(-1)?.facts.set(key, value),
    shape: (shape) => nodes.at(-1)?.shapes.push(shape),
  };
  engine.listening(listener, () => {
    engine.c.characterInspect(character, engine.hooks.inspector);
  });
  return nodes;
}
