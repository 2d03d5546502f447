// Where the cards of the canvas lie. The runtime ignores `layout`, so the fingerprint does not depend on it.
import { listOf, objectOf, valueAt, type Change, type JsonObject } from "./json.js";

export type Position = [x: number, y: number];
export type Positions = Map<string, Position>;

/** The name of the card that stands for the graph's `output`. */
export const OUTPUT = "(output)";

export function positionsOf(graph: JsonObject): Positions {
  const positions: Positions = new Map();
  for (const [name, value] of Object.entries(objectOf(valueAt(graph, ["layout", "nodes"])))) {
    const [x, y] = listOf(value);
    if (typeof x === "number" && typeof y === "number") positions.set(name, [x, y]);
  }
  return positions;
}

/** Writes those of `positions` that the graph does not have already. */
export function keepPositions(graph: JsonObject, positions: Positions): Change[] {
  const kept = positionsOf(graph);
  const changed = [...positions]
    .map(([name, [x, y]]): [string, Position] => [name, [Math.round(x), Math.round(y)]])
    .filter(([name, position]) => kept.get(name)?.join() !== position.join());
  if (changed.length > 0 && kept.size === 0) return [[["layout", "nodes"], Object.fromEntries(changed)]];
  return changed.map(([name, position]) => [["layout", "nodes", name], position]);
}
