import { listOf, objectOf, type JsonObject } from "./json.js";
import { nodesOf } from "./recipes.js";

export type Point = [x: number, y: number];

export const samplesOf = (node: JsonObject): Point[] =>
  listOf(node.samples).map((sample) => {
    const [x = 0, y = 0] = [objectOf(sample).at].flat().map(Number);
    return [x, y];
  });

/** A graph declares no ranges, so a slider's is guessed from the samples and numbers that the parameter meets. */
export function rangeOf(graph: JsonObject, parameter: string, initial: number): [low: number, high: number] {
  const met: number[] = [];
  for (const [, node] of nodesOf(graph)) {
    for (const [axis, formula] of [node.x, node.y].entries())
      if (formula === parameter) met.push(...samplesOf(node).map((sample) => sample[axis]));
    if (node.by === parameter) met.push(listOf(node.poses).length - 1);
  }
  const comparisons = /([\w.]+) *(?:[<>]=?|[=!]=|\/) *(-?\d*\.?\d+)/g;
  for (const [, name, number] of JSON.stringify(graph.nodes ?? {}).matchAll(comparisons))
    if (name === parameter) met.push(Math.sign(Number(number)) * Math.ceil(1.5 * Math.abs(Number(number))));
  const [low, high] = [Math.min(0, 2 * initial, ...met), Math.max(0, 2 * initial, ...met)];
  return [low, high > low ? high : 1];
}
