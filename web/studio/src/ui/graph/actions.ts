// What the canvas's gestures, buttons and keys do to the document.
import { copyNodes, pasteNodes } from "../../document/clipboard";
import { objectOf, parseObject, textOf, valueAt, type Change, type JsonObject } from "../../document/json";
import { keepPositions, OUTPUT, type Position, type Positions } from "../../document/positions";
import { nodeOf } from "../../document/recipes";
import { objectionTo, renameNode } from "../../document/rename";
import {
  connect,
  disconnect,
  editGraph,
  freeNodeName,
  portsOf,
  removeNodes,
  upstreamOf,
  type Port,
} from "../../document/wiring";
import { createLinked, edit } from "../../project/project";
import { useStudio } from "../../store";
import { boardOf, pick, useCanvas, type Socket, type Spot } from "./canvas";
import { cardsOf, titleMiddle } from "./cards";
import { entryFor, type Start } from "./choices";
import { freePlace, gaps, tidy } from "./layout";

const shown = () => useStudio.getState().json;
const pickedNodes = () =>
  useCanvas.getState().picked.filter((name) => name !== OUTPUT && boardOf().cards.has(name));

export const portOf = ({ node, port }: Socket): Port | undefined => boardOf().cards.get(node)?.ports.at(port);

/** Every card's place is kept with the edit, so that nothing moves but what was moved. */
function commit(changes: Change[], moved: Positions = new Map(), removed: string[] = []) {
  const positions = new Map([...boardOf().positions, ...moved]);
  for (const name of removed) positions.delete(name);
  edit([...keepPositions(shown(), positions), ...changes]);
}

export function moveCards(moved: Positions): void {
  commit([], moved);
}

export function tidyUp(): void {
  commit([], tidy([...boardOf().cards.values()]));
}

export const makesLoop = (source: string, target: string): boolean => upstreamOf(shown(), source).has(target);

const linking = (graph: JsonObject, source: string, port: Port) =>
  connect(graph, source, port, entryFor(graph, port));

export function link(source: string, socket: Socket): void {
  const port = portOf(socket);
  if (makesLoop(source, socket.node)) useCanvas.setState({ hint: "A node cannot feed what feeds it." });
  else if (port) commit(linking(shown(), source, port));
}

export function unlink(socket: Socket): void {
  const port = portOf(socket);
  if (port) commit(disconnect(port));
}

export function removeEntry({ entry }: Port): void {
  if (entry) commit([[entry]]);
}

/** The port that takes a link which is dropped on a card. */
export function socketOn(node: string): Socket | undefined {
  const ports = boardOf().cards.get(node)?.ports ?? [];
  const port = ports.length === 1 ? 0 : ports.findIndex(({ source }) => source === undefined);
  return port < 0 ? undefined : { node, port };
}

/** Between a node and all that it feeds. */
export function spotAfter(from: string): Spot {
  const { cards, positions } = boardOf();
  const [x, y] = positions.get(from) ?? [0, 0];
  const to = [...cards.values()].flatMap(({ name: node, ports }) =>
    ports.flatMap(({ source }, port) => (source === from ? [{ node, port }] : [])),
  );
  return { position: [x + (cards.get(from)?.width ?? 0) + gaps.x, y + titleMiddle], from, to };
}

/** Moves what lies to the right of a node aside, for a card that goes between it and the cards that it fed. */
function roomAfter(from: string, users: string[], width: number): [left: number, moved: Positions] {
  const { cards, positions } = boardOf();
  const left = (positions.get(from)?.[0] ?? 0) + (cards.get(from)?.width ?? 0) + gaps.x;
  const lefts = users.map((name) => positions.get(name)?.[0] ?? 0).filter((x) => x >= left - gaps.x);
  const lack = Math.max(0, left + width + gaps.x - Math.min(...lefts));
  const beyond = [...positions].filter(([, [x]]) => x >= left - gaps.x);
  return [left, new Map(beyond.map(([name, [x, y]]) => [name, [x + lack, y]]))];
}

export function addNode(
  { name: wanted, value, changes, file }: Start,
  { position, from, to = [] }: Spot,
): void {
  if (file) createLinked(file.name, file.text);
  const name = freeNodeName(objectOf(shown().nodes), wanted);
  const added: Change[] = [...changes, [["nodes", name], value]];
  const graph = parseObject(editGraph(useStudio.getState().text, added)) ?? {};
  const input = portsOf(graph, name).at(0);
  if (from !== undefined && input) added.push(...linking(graph, from, input));
  for (const port of to.flatMap((socket) => portOf(socket) ?? [])) added.push(...linking(graph, name, port));

  const cards = cardsOf(graph);
  const card = cards.find((one) => one.name === name);
  if (!card) return;
  const users = to.map(({ node }) => node);
  // The pointer is where the link that was dragged meets the new card.
  const [left, moved] =
    from !== undefined && input && users.length > 0
      ? roomAfter(from, users, card.width)
      : [position[0] - (users.length > 0 ? card.width : 0), new Map<string, Position>()];
  const positions = new Map([...boardOf().positions, ...moved]);
  commit(added, moved.set(name, freePlace(card, [left, position[1] - titleMiddle], cards, positions)));
  pick([name]);
}

export function setClip(node: string, clip: string): void {
  edit([[["nodes", node, "clip"], clip]]);
  pick([node]);
}

export function rename(from: string, to: string): void {
  const hint = from === to ? undefined : objectionTo("node", to, objectOf(shown().nodes));
  useCanvas.setState({ renaming: undefined, hint });
  if (from === to || hint !== undefined) return;
  commit(renameNode(shown(), from, to));
  pick([to]);
}

/** The file that a linked node runs. */
export const linkedFileOf = (node: string): string | undefined =>
  nodeOf(shown(), node).type === "linked" ? textOf(valueAt(shown(), ["nodes", node, "graph"])) : undefined;

let clipboard = "";
export const hasCopied = (): boolean => clipboard !== "";

function paste(text: string, corner: Position) {
  const pasted = pasteNodes(shown(), text, corner);
  if (!pasted) {
    useCanvas.setState({
      hint: text.includes('"ragdoll"') ? "A graph can have only one ragdoll." : "The clipboard has no nodes.",
    });
    return;
  }
  commit(pasted.changes, pasted.positions);
  pick([...pasted.positions.keys()]);
}

/** Each acts on what is selected. */
export const selection = {
  remove: (): void => {
    const [names, { link: socket }] = [pickedNodes(), useCanvas.getState()];
    if (socket) unlink(socket);
    else if (names.length > 0) commit(removeNodes(shown(), names), undefined, names);
    pick([]);
  },
  /** Gives the text for the system's clipboard, if any node is selected. */
  copy: (): string | undefined => {
    const names = pickedNodes();
    return names.length > 0 ? (clipboard = copyNodes(shown(), names, boardOf().positions)) : undefined;
  },
  paste: (corner: Position, text = clipboard): void => {
    paste(text, corner);
  },
  /** The copies go below the originals. */
  duplicate: (): void => {
    const [names, { cards, positions }] = [pickedNodes(), boardOf()];
    const boxes = names.map((name) => {
      const [x, y] = positions.get(name) ?? [0, 0];
      return { x, bottom: y + (cards.get(name)?.height ?? 0) };
    });
    const corner: Position = [
      Math.min(...boxes.map(({ x }) => x)),
      Math.max(...boxes.map(({ bottom }) => bottom)) + gaps.y,
    ];
    const first = cards.get(names[0]);
    if (first)
      paste(copyNodes(shown(), names, positions), freePlace(first, corner, [...cards.values()], positions));
  },
  rename: (): void => {
    useCanvas.setState({ renaming: pickedNodes().at(-1) });
  },
  toOutput: (): void => {
    for (const name of pickedNodes().slice(-1)) link(name, { node: OUTPUT, port: 0 });
  },
  all: (): void => {
    pick([...boardOf().cards.keys()]);
  },
};
