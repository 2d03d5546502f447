// What the canvas shows of a document: a card for each node and one for the output, with their ports and sizes.
import type { Graph } from "lissom";
import { textOf, type JsonObject } from "../../document/json.js";
import { OUTPUT } from "../../document/positions.js";
import { samplesOf, type Point } from "../../document/ranges.js";
import { nodesOf } from "../../document/recipes.js";
import { isPlaceholder, portsOf, type Port } from "../../document/wiring.js";

export interface Card {
  name: string;
  type: string;
  /** The clip or the graph that it plays, or else its type. */
  subject: string;
  ports: Port[];
  /** A lone input lies beside the title, and several have a row each. */
  hasRows: boolean;
  samples: Point[];
  width: number;
  height: number;
}

// These match graph.css.
const heights = { title: 38, row: 17, margin: 4, transition: 16, space: 48 };
export const titleMiddle = heights.title / 2;

/** How far below a card's top one of its ports is. */
export const portHeight = ({ hasRows }: Card, index: number): number =>
  hasRows ? heights.title + (index + 0.5) * heights.row : titleMiddle;

export const titleOf = (name: string): string => (name === OUTPUT ? "Output" : name);

function cardOf(name: string, node: JsonObject, ports: Port[]): Card {
  const type = textOf(node.type);
  const subject = textOf(node.clip ?? node.graph).replace(/.*[|/]/, "") || type;
  const samples = samplesOf(node);
  const hasRows = ports.length > 1 || type === "linked" || ports.some(({ spare }) => spare);
  const isMachine = type === "state_machine";
  // Text is not measured, so that a graph is laid out the same everywhere.
  const widths = [
    8 * titleOf(name).length,
    6 * subject.length,
    ...ports.map(({ label }) => 6 * label.length + 12),
  ];
  const least = samples.length > 0 || isMachine ? 104 : 72;
  const rows = hasRows ? ports.length * heights.row + heights.margin : 0;
  return {
    name,
    type,
    subject,
    ports,
    hasRows,
    samples,
    width: Math.min(200, Math.max(least, 22 + Math.max(...widths))),
    height:
      heights.title + rows + (isMachine ? heights.transition : 0) + (samples.length > 0 ? heights.space : 0),
  };
}

/** `inputs` has, for each linked node, the names of the poses that its graph takes. */
export function cardsOf(graph: JsonObject, inputs = new Map<string, string[]>()): Card[] {
  const nodes = nodesOf(graph).filter(([name]) => !isPlaceholder(graph, name) && name !== OUTPUT);
  return [
    ...nodes.map(([name, node]) => cardOf(name, node, portsOf(graph, name, inputs.get(name)))),
    cardOf(OUTPUT, {}, portsOf(graph, OUTPUT)),
  ];
}

/** A pack has no document, so its cards show what was compiled. */
export function cardsOfPack({ nodes, output }: Graph): Card[] {
  const portsTo = (inputs: number[]) =>
    inputs.map((input, i) => ({ path: [i], label: nodes[input].name, source: nodes[input].name }));
  return [
    ...nodes.map(({ name, type, inputs }) => cardOf(name, { type }, portsTo(inputs))),
    cardOf(OUTPUT, {}, portsTo([output])),
  ];
}
