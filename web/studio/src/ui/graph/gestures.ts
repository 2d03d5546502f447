// The mouse and the keys on the canvas.
import type { ReactFlowInstance, ReactFlowProps } from "@xyflow/react";
import type { DragEvent, KeyboardEvent } from "react";
import { OUTPUT, type Position } from "../../document/positions";
import { addNode, link, makesLoop, portOf, selection, setClip, socketOn } from "./actions";
import { boardOf, pick, useCanvas, type Socket, type Spot } from "./canvas";
import type { CardNode } from "./CardView";
import { clipStart } from "./choices";
import { nameOf } from "./flow";
import type { LinkEdge } from "./LinkView";
import { openCard } from "./open";

/** The kind of data that a clip is dragged as. It holds the clip's name. */
export const clipData = "application/x-lissom-clip";

type Flow = Pick<ReactFlowInstance, "screenToFlowPosition">;
interface Pointer {
  clientX: number;
  clientY: number;
}

export function placeOf(flow: Flow, { clientX, clientY }: Pointer): Position {
  const { x, y } = flow.screenToFlowPosition({ x: clientX, y: clientY }, { snapToGrid: false });
  return [x, y];
}

export function openPalette(flow: Flow, pointer: Pointer, links: Omit<Spot, "position"> = {}): void {
  const spot = { position: placeOf(flow, pointer), ...links };
  useCanvas.setState({ menu: { at: [pointer.clientX, pointer.clientY], spot } });
}

const elementAt = ({ clientX, clientY }: Pointer) => document.elementFromPoint(clientX, clientY);
const cardAt = (pointer: Pointer) => elementAt(pointer)?.closest<HTMLElement>(".node")?.dataset.name;
const socketOf = (id: string, handle?: string | null): Socket => ({ node: nameOf(id), port: Number(handle) });
const through = (socket: Socket) => ({ from: portOf(socket)?.source, to: [socket] });

export const gesturesOn = (flow: Flow): ReactFlowProps<CardNode, LinkEdge> => ({
  isValidConnection: ({ source, target }) => !makesLoop(nameOf(source), nameOf(target)),
  onConnectEnd: (event, { fromHandle: start, toHandle: end }) => {
    if (!start) return;
    const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
    const [origin, isFromPose] = [nameOf(start.nodeId), start.type === "source"];
    const port = end && end.type !== start.type ? end : undefined;
    const other = port ? nameOf(port.nodeId) : cardAt(pointer);
    if (other === undefined) {
      const links = isFromPose ? { from: origin } : through(socketOf(start.nodeId, start.id));
      if (elementAt(pointer)?.closest(".graph")) openPalette(flow, pointer, links);
    } else if (other !== origin && isFromPose) {
      const socket = port ? socketOf(port.nodeId, port.id) : socketOn(other);
      if (socket) link(origin, socket);
      else useCanvas.setState({ hint: `${other} has no open input.` });
    } else if (other !== origin && other !== OUTPUT) link(other, socketOf(start.nodeId, start.id));
  },
  onPaneContextMenu: (event) => {
    event.preventDefault();
    openPalette(flow, event);
  },
  onNodeContextMenu: (event, { data: { card } }) => {
    event.preventDefault();
    if (!useCanvas.getState().picked.includes(card.name)) pick([card.name]);
    if (card.name === OUTPUT) openPalette(flow, event, through({ node: OUTPUT, port: 0 }));
    else useCanvas.setState({ menu: { at: [event.clientX, event.clientY] } });
  },
  onNodeDoubleClick: ({ target }, { data: { card } }) => {
    if (!(target instanceof HTMLInputElement)) openCard(card.name);
  },
  onEdgeClick: (_, { data }) => {
    pick([], data?.socket);
  },
  onEdgeContextMenu: (event, { data }) => {
    event.preventDefault();
    pick([], data?.socket);
    if (data) openPalette(flow, event, through(data.socket));
  },
});

/** On a clip's card it takes that clip's place, and on another card it feeds an open input. */
export function dropClip(flow: Flow, event: DragEvent): void {
  const clip = event.dataTransfer.getData(clipData);
  if (clip === "") return;
  event.preventDefault();
  event.stopPropagation();
  const { cards, positions } = boardOf();
  const card = cards.get(cardAt(event) ?? "");
  const socket = card && socketOn(card.name);
  const [x, y] = placeOf(flow, event);
  if (card?.type === "clip" || card?.type === "clip_at") setClip(card.name, clip);
  else if (socket)
    addNode(clipStart(clip), { position: [(positions.get(socket.node)?.[0] ?? x) - 48, y], to: [socket] });
  else addNode(clipStart(clip), { position: [x, y] });
}

/** Copying and pasting come as the clipboard's own events. */
export function pressKey(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, target } = event;
  const keys: Partial<Record<string, () => void>> =
    ctrlKey || metaKey
      ? { a: selection.all, d: selection.duplicate }
      : { delete: selection.remove, backspace: selection.remove, f2: selection.rename };
  const command = target instanceof HTMLInputElement ? undefined : keys[key.toLowerCase()];
  if (!command) return;
  event.preventDefault();
  event.stopPropagation();
  command();
}

/** While `canvas` has the focus. Returns what stops it. */
export function listenToClipboard(canvas: HTMLElement, pasteAt: () => Position): () => void {
  const listening = new AbortController();
  const handle = (event: ClipboardEvent) => {
    if (document.activeElement !== canvas) return;
    event.preventDefault();
    if (event.type === "paste") {
      selection.paste(pasteAt(), event.clipboardData?.getData("text/plain"));
      return;
    }
    const text = selection.copy();
    if (text === undefined) return;
    event.clipboardData?.setData("text/plain", text);
    if (event.type === "cut") selection.remove();
  };
  for (const type of ["copy", "cut", "paste"] as const)
    document.addEventListener(type, handle, { signal: listening.signal });
  return () => {
    listening.abort();
  };
}
