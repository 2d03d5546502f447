// Nodes on the clipboard are the text of a small graph, so they can be pasted into another one, or into a text editor.
import {
  applyChanges,
  inline,
  objectOf,
  parseObject,
  valueAt,
  type Change,
  type JsonObject,
} from "./json.js";
import { hasNode, linksOf } from "./mentions.js";
import { positionsOf, type Position, type Positions } from "./positions.js";
import { nodesOf } from "./recipes.js";
import { renameUses } from "./rename.js";
import { freeNodeName, isPlaceholder, UNWIRED } from "./wiring.js";

const pick = (from: JsonObject, keys: string[]) =>
  Object.fromEntries(keys.filter((key) => Object.hasOwn(from, key)).map((key) => [key, from[key]]));

/** With their places, and the parameters that they read. */
export function copyNodes(graph: JsonObject, names: string[], positions: Positions): string {
  const nodes = pick(objectOf(graph.nodes), names);
  const read: string[] = [];
  renameUses({ nodes, parameters: graph.parameters }, ({ kind, name }) => {
    if (kind === "parameter") read.push(name);
    return name;
  });
  const parameters = pick(objectOf(graph.parameters), read);
  return inline({
    parameters,
    nodes,
    layout: { nodes: pick(Object.fromEntries(positions), Object.keys(nodes)) },
  });
}

/**
 * The copies get free names and feed each other as the originals did. An input from a node that was not copied stays
 * if this graph has that node. The top left of them all goes to `corner`. Nothing if the text has no nodes.
 */
export function pasteNodes(
  graph: JsonObject,
  text: string,
  corner: Position,
): { changes: Change[]; positions: Positions } | undefined {
  const copied = parseObject(text) ?? {};
  // A ragdoll is a graph's one barrier.
  const hasRagdoll = nodesOf(graph).some(([, { type }]) => type === "ragdoll");
  const originals = nodesOf(copied)
    .filter(([name, { type }]) => !isPlaceholder(copied, name) && !(hasRagdoll && type === "ragdoll"))
    .map(([name]) => name);
  if (originals.length === 0) return undefined;
  const taken = { ...objectOf(graph.nodes) };
  const names = new Map<string, string>();
  for (const original of originals) {
    const name = freeNodeName(taken, original);
    names.set(original, name);
    taken[name] = null;
  }
  const lost = linksOf(copied).filter(({ text: source }) => !names.has(source) && !hasNode(graph, source));
  const adapted = parseObject(
    applyChanges(text, [
      ...renameUses(copied, ({ kind, name }) => (kind === "node" ? (names.get(name) ?? name) : name)),
      ...lost.map(({ path }): Change => [path, UNWIRED]),
    ]),
  );
  const parameters = Object.entries(objectOf(copied.parameters)).filter(
    ([name]) => !Object.hasOwn(objectOf(graph.parameters), name),
  );
  const kept = positionsOf(copied);
  const places = originals.map((name, i): Position => kept.get(name) ?? [0, 60 * i]);
  const [dx, dy] = corner.map((to, axis) => to - Math.min(...places.map((place) => place[axis])));
  return {
    changes: [
      ...parameters.map(([name, value]): Change => [["parameters", name], value]),
      ...[...names].map(([old, name]): Change => [["nodes", name], valueAt(adapted, ["nodes", old])]),
    ],
    positions: new Map([...names.values()].map((name, i) => [name, [places[i][0] + dx, places[i][1] + dy]])),
  };
}
