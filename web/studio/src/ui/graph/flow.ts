// The cards and links in React Flow's terms. An object is reused until it changes, which spares drawing it again.
import { Position as Side } from "@xyflow/react";
import { useMemo, useState } from "react";
import { OUTPUT, type Positions } from "../../document/positions";
import type { Board } from "./canvas";
import { portHeight, titleMiddle, titleOf, type Card } from "./cards";
import type { CardNode } from "./CardView";
import type { LinkEdge } from "./LinkView";
import type { Trouble } from "./troubles";

/** React Flow puts ids in selectors, where a name with a quote would break. */
export const idOf = (name: string): string =>
  name.replace(/[^\w-]/g, (unit) => `%${unit.charCodeAt(0).toString(16)};`);
export const nameOf = (id: string): string =>
  id.replace(/%(\w+);/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));

const portSize = 10;

function handlesOf(card: Card): CardNode["handles"] {
  const box = (x: number, y: number) => ({
    x: x - portSize / 2,
    y: y - portSize / 2,
    width: portSize,
    height: portSize,
  });
  const inputs = card.ports.map((_, i) => ({
    id: String(i),
    type: "target" as const,
    position: Side.Left,
    ...box(0, portHeight(card, i)),
  }));
  return card.name === OUTPUT
    ? inputs
    : [...inputs, { type: "source", position: Side.Right, ...box(card.width, titleMiddle) }];
}

/** Gives back the objects of the last call in place of those that equal them. */
function reuser<Item>(): (items: Item[]) => Item[] {
  let known = new Map<string, Item>();
  return (items) => {
    const entries = items.map((item): [string, Item] => {
      const key = JSON.stringify(item);
      return [key, known.get(key) ?? item];
    });
    known = new Map(entries);
    return entries.map(([, item]) => item);
  };
}

function linksOf({ cards }: Board, prefix: string): LinkEdge[] {
  return [...cards.values()].flatMap(({ name, ports }) =>
    ports.flatMap(({ source, label }, port): LinkEdge[] => {
      if (source === undefined) return [];
      const data = {
        socket: { node: name, port },
        input: prefix + source,
        user: name === OUTPUT ? undefined : prefix + name,
        label: `${source} → ${titleOf(name)}: ${label}`,
        isShared: ports.length > 1,
      };
      const ends = { source: idOf(source), target: idOf(name), targetHandle: String(port) };
      return [{ id: `${idOf(name)}:${port}`, type: "link", selectable: false, ...ends, data }];
    }),
  );
}

function dataOf({ cards }: Board, prefix: string, troubles: Map<string, Trouble>): CardNode["data"][] {
  const used = new Set([OUTPUT]);
  for (const name of used) for (const { source } of cards.get(name)?.ports ?? []) used.add(source ?? OUTPUT);
  return [...cards.values()].map((card) => ({
    card,
    traced: prefix + (card.name === OUTPUT ? (card.ports[0].source ?? OUTPUT) : card.name),
    isLoose: !used.has(card.name),
    trouble: troubles.get(card.name),
  }));
}

/** `dragged` are the places of the cards that are in the hand. */
export function useFlow(
  board: Board,
  prefix: string,
  troubles: Map<string, Trouble>,
  picked: string[],
  dragged: Positions,
): { nodes: CardNode[]; edges: LinkEdge[] } {
  const [reuse] = useState(() => ({
    data: reuser<CardNode["data"]>(),
    edges: reuser<LinkEdge>(),
    nodes: new WeakMap<object, CardNode>(),
  }));
  const edges = useMemo(() => reuse.edges(linksOf(board, prefix)), [reuse, board, prefix]);
  const contents = useMemo(
    () => reuse.data(dataOf(board, prefix, troubles)),
    [reuse, board, prefix, troubles],
  );
  const nodes = useMemo(() => {
    const chosen = new Set(picked);
    return contents.map((data) => {
      const { name, width, height } = data.card;
      const [x, y] = dragged.get(name) ?? board.positions.get(name) ?? [0, 0];
      const [old, selected] = [reuse.nodes.get(data), chosen.has(name)];
      if (old?.position.x === x && old.position.y === y && old.selected === selected) return old;
      const size = { width, height, measured: { width, height }, handles: handlesOf(data.card) };
      const node = { id: idOf(name), type: "card", position: { x, y }, selected, data, ...size };
      reuse.nodes.set(data, node);
      return node;
    });
  }, [reuse, contents, board, picked, dragged]);
  return { nodes, edges };
}
