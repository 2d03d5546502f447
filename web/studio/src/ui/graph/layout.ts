import dagre from "@dagrejs/dagre";
import type { Edge, Node } from "@xyflow/react";
import type { Graph } from "lissom";
import { objectOf, textOf, type JsonObject } from "../../document/json";
import { samplesOf, type Point } from "../../document/ranges";
import { nodeOf } from "../../document/recipes";

export type Card = Node<{
  type: string;
  isOutput: boolean;
  /** The clip or slot. */
  subject: string;
  states: string[];
  samples: Point[];
}>;

export type Link = Edge<{ route: { x: number; y: number }[] }>;

// These match graph.css.
const heights = { title: 38, state: 16, transition: 20, space: 50 };

function cardOf(graph: Graph, json: JsonObject, index: number): Card {
  const { name, type, isStateMachine } = graph.nodes[index];
  const settings = nodeOf(json, name);
  const [states, samples] = [Object.keys(objectOf(settings.states)), samplesOf(settings)];
  const machineHeight = isStateMachine
    ? Math.max(1, Math.ceil(states.length / 2)) * heights.state + heights.transition
    : 0;
  return {
    id: name,
    type: "card",
    position: { x: 0, y: 0 },
    width: isStateMachine ? 132 : 100,
    height: heights.title + machineHeight + (samples.length > 0 ? heights.space : 0),
    data: { type, isOutput: index === graph.output, subject: textOf(settings.clip), states, samples },
  };
}

/** Poses flow from left to right. */
export function layOut(graph: Graph, json: JsonObject): { cards: Card[]; links: Link[] } {
  const cards = graph.nodes.map((_, index) => cardOf(graph, json, index));
  const pairs = graph.nodes.flatMap(({ name, inputs }) =>
    [...new Set(inputs)].map((input) => [graph.nodes[input].name, name]),
  );
  // The panel is wide and low, so the lowest of dagre's alignments reads best.
  const { layout } = (["UL", "UR", "DL", "DR"] as const)
    .map((align) => {
      const tried = new dagre.graphlib.Graph().setGraph({
        rankdir: "LR",
        align,
        ranksep: 36,
        nodesep: 8,
        edgesep: 12,
      });
      for (const { id, width, height } of cards) tried.setNode(id, { width, height });
      for (const [source, target] of pairs) tried.setEdge(source, target, {});
      dagre.layout(tried);
      return { layout: tried, height: (tried.graph() as { height: number }).height };
    })
    .reduce((best, other) => (other.height < best.height ? other : best));
  for (const card of cards) {
    const { x, y, width, height } = layout.node(card.id) as Record<string, number>;
    card.position = { x: x - width / 2, y: y - height / 2 };
  }
  const links = pairs.map(([source, target], index): Link => {
    const { points } = layout.edge(source, target) as { points: { x: number; y: number }[] };
    // Of dagre's points, every other one is in a column of cards that the link must pass.
    return {
      id: String(index),
      type: "link",
      source,
      target,
      data: { route: points.slice(1, -1).filter((_, i) => i % 2 === 1) },
    };
  });
  return { cards, links };
}
