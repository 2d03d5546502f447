import type { Graph } from "lissom";
import { blendSpaceOf, readExpression } from "lissom/authoring";
import { listOf, objectOf, type Json, type JsonObject } from "./json.js";
import { nodesOf } from "./recipes.js";

export type Point = [x: number, y: number];

export const samplesOf = (node: JsonObject): Point[] =>
  listOf(node.samples).map((sample) => {
    const [x = 0, y = 0] = [objectOf(sample).at].flat().map(Number);
    return [x, y];
  });

const stringsOf = (value: Json | undefined): string[] =>
  typeof value === "string"
    ? [value]
    : [...listOf(value), ...Object.values(objectOf(value))].flatMap(stringsOf);

/** The samples and constants that each parameter meets. */
function numbersMet(graph: Graph, json: JsonObject) {
  const met = new Map(graph.parameters.map(({ name }) => [name, [] as number[]]));
  const read = (formula: string) => readExpression(formula, [...met.keys()]);
  for (const formula of new Set(stringsOf(json.nodes))) {
    for (const { parameter, value } of read(formula).limits)
      met.get(parameter)?.push(Math.sign(value) * Math.ceil(1.5 * Math.abs(value)));
  }
  for (const [name, node] of nodesOf(json)) {
    const { type } = graph.nodes.find((one) => one.name === name) ?? {};
    if (typeof node.by === "string") met.get(node.by)?.push(listOf(node.poses).length - 1);
    if (type !== "blend_space" && type !== "aim_offset") continue;
    const { places } = blendSpaceOf(graph, name);
    for (const [axis, formula] of [node.x, node.y].entries()) {
      const { names = [], limits = [] } = typeof formula === "string" ? read(formula) : {};
      // A formula that scales its parameter has other units than that.
      if (names.length === 1 && (limits.length === 0 || formula === names[0].name))
        met.get(names[0].name)?.push(...places.map((place) => Number(place[axis].toPrecision(3))));
    }
  }
  return met;
}

const known = new WeakMap<Graph, Map<string, number[]>>();

/** A graph declares no ranges, so a slider's is guessed from the numbers that the parameter meets. */
export function rangeOf(graph: Graph, json: JsonObject, parameter: string): [low: number, high: number] {
  if (!known.has(graph)) known.set(graph, numbersMet(graph, json));
  const initial = Number(graph.parameters.find(({ name }) => name === parameter)?.initial) || 0;
  const met = [0, Number((2 * initial).toPrecision(3)), ...(known.get(graph)?.get(parameter) ?? [])];
  const [low, high] = [Math.min(...met), Math.max(...met)];
  return [low, high > low ? high : 1];
}
