// Edits that take more than one change to a graph, or a good first guess.
import {
  listOf,
  objectOf,
  textOf,
  valueAt,
  type Change,
  type Json,
  type JsonObject,
  type Path,
} from "./json.js";
import { freeName, linksOf } from "./mentions.js";

/** Changes, and the node that they are about. */
export interface Recipe {
  node?: string;
  changes: Change[];
}

export const nodesOf = (graph: JsonObject): [string, JsonObject][] =>
  Object.entries(objectOf(graph.nodes)).map(([name, node]) => [name, objectOf(node)]);

export const nodeOf = (graph: JsonObject, name = ""): JsonObject => objectOf(objectOf(graph.nodes)[name]);

/** It goes between `after` and whatever that fed. */
function insertNode(graph: JsonObject, wanted: string, settings: JsonObject, after: string): Recipe {
  const node = freeName(objectOf(graph.nodes), wanted);
  const uses = linksOf(graph).filter(({ text }) => text === after);
  return { node, changes: [...uses.map(({ path }): Change => [path, node]), [["nodes", node], settings]] };
}

export function append(graph: JsonObject, node: string, list: Path, item: Json): Recipe {
  const path = ["nodes", node, ...list];
  return { node, changes: [[[...path, listOf(valueAt(graph, path)).length], item]] };
}

/** A bone's name, and those of all the bones above it. */
export type Lineage = (bone: string) => string[];

/**
 * No bone gets two chains: one that has the bone already takes the preset, and those below it are replaced. A first
 * chain goes in the node `into` if that is a dynamics node, or else in a new one at the end of the graph.
 */
export function addChain(
  graph: JsonObject,
  bone: string,
  preset: string,
  lineage: Lineage,
  into = "",
): Recipe {
  const chains = nodesOf(graph).flatMap(([node, { type, chains: list }]) =>
    listOf(type === "dynamics" ? list : []).map((item, index) => ({
      node,
      path: ["nodes", node, "chains", index],
      root: textOf(objectOf(item).bone),
      end: textOf(objectOf(item).end),
    })),
  );
  const holder = chains.find(
    ({ root, end }) => lineage(bone).includes(root) && (end === "" || lineage(end).includes(bone)),
  );
  if (holder) return { node: holder.node, changes: [[[...holder.path, "preset"], preset]] };
  const chain = { bone, branch: true, preset };
  const below = chains.filter(({ root }) => lineage(root).includes(bone));
  if (below.length > 0) {
    const [{ node, path }, ...rest] = below;
    return { node, changes: [[path, chain], ...rest.reverse().map((other): Change => [other.path])] };
  }
  if (nodeOf(graph, into).type === "dynamics") return append(graph, into, ["chains"], chain);
  const input = textOf(graph.output);
  return insertNode(graph, preset, { type: "dynamics", input, warm_up: 0.5, chains: [chain] }, input);
}

/** Plays a clip on the branch from `bone`, over the pose of the node `base`. */
export function addLayer(graph: JsonObject, bone: string, clip: string, base: string): Recipe {
  const pose = freeName(objectOf(graph.nodes), "layer_clip");
  const layers = [{ pose, filters: [{ bone }] }];
  const { node, changes } = insertNode(graph, "layer", { type: "layered_blend", base, layers }, base);
  return { node, changes: [[["nodes", pose], { type: "clip", clip }], ...changes] };
}

export const limitKinds = ["sphere", "capsule", "plane"] as const;
export type LimitKind = (typeof limitKinds)[number];

/** `size` is the character's, in metres. */
export function addLimit(
  graph: JsonObject,
  node: string,
  kind: LimitKind,
  bone: string,
  size: number,
): Recipe {
  const radius = Number((size / 16).toPrecision(2));
  const shapes = {
    sphere: { center: [0, 0, 0], radius },
    capsule: { a: [0, 0, 0], b: [0, 2 * radius, 0], radius },
    plane: { point: [0, 0, 0], normal: [0, 1, 0] },
  };
  return append(graph, node, [`${kind}s`], { bone, ...shapes[kind] });
}
