// The canvas's own state: what is selected on it, and which menu is open.
import { create } from "zustand";
import { hasNode } from "../../document/mentions";
import { OUTPUT, positionsOf, type Position, type Positions } from "../../document/positions";
import { selectNode, useStudio } from "../../store";
import { cardsOf, cardsOfPack, type Card } from "./cards";
import { arrange } from "./layout";

/** One of a card's ports. */
export interface Socket {
  node: string;
  port: number;
}

/** Where a new node goes, and what it is linked to. */
export interface Spot {
  position: Position;
  /** The node that feeds it. */
  from?: string;
  /** The ports that it feeds. */
  to?: Socket[];
}

export interface Canvas {
  /** The last node among them is the one in the inspector. */
  picked: string[];
  /** The selected link, by the port at which it ends. */
  link?: Socket;
  /** The node whose name is being typed. */
  renaming?: string;
  /** `at` is in the window. With a `spot` it is the palette, and otherwise the selection's menu. */
  menu?: { at: Position; spot?: Spot };
  /** Why the last gesture did nothing. */
  hint?: string;
  /** The left button pans, in place of selecting. */
  pans: boolean;
}

export const useCanvas = create<Canvas>(() => ({ picked: [], pans: false }));

const leaderOf = (picked: string[]) => picked.findLast((name) => name !== OUTPUT);

export function pick(picked: string[], link?: Socket): void {
  useCanvas.setState({ picked, link });
  if (useStudio.getState().node !== leaderOf(picked)) selectNode(leaderOf(picked));
}

useStudio.subscribe(({ node, json }, before) => {
  // As after undoing the edit that added it.
  if (node !== undefined && node === before.node && hasNode(before.json, node) && !hasNode(json, node))
    selectNode(undefined);
  // An edit may give a port's number to another link.
  if (json !== before.json) useCanvas.setState({ link: undefined });
  if (node !== before.node && node !== leaderOf(useCanvas.getState().picked))
    useCanvas.setState({ picked: node === undefined ? [] : [node], link: undefined });
});

export interface Board {
  cards: Map<string, Card>;
  positions: Positions;
}

let latest: { sources: unknown[]; board: Board } | undefined;

/** The same object comes back until the document, or what is known of its nodes, changes. */
export function boardOf({ json, graph, isPack, linked, customTypes } = useStudio.getState()): Board {
  const sources = [isPack ? graph : json, linked, customTypes];
  if (latest?.sources.every((source, i) => source === sources[i])) return latest.board;
  const inputs = new Map(linked.map((one) => [one.link, one.inputs]));
  const cards = isPack && graph ? cardsOfPack(graph) : cardsOf(json, inputs);
  const positions = arrange(cards, positionsOf(json));
  latest = { sources, board: { cards: new Map(cards.map((card) => [card.name, card])), positions } };
  return latest.board;
}
