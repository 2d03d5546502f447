// Which part of the canvas is in view.
import { useReactFlow, useViewportStore, type Viewport } from "@xyflow/react";
import { useEffect, useRef } from "react";
import { useStudio } from "../../store";
import { boardOf, type Board } from "./canvas";

export const leastZoom = 0.08;
const margin = 24;

/** The views that the user has chosen or worked in, by document. Any other follows the graph and the panel. */
const chosen = new Map<string, Viewport>();

function fitted({ cards, positions }: Board, width: number, height: number): Viewport {
  const boxes = [...cards.values()].map((card) => {
    const [x, y] = positions.get(card.name) ?? [0, 0];
    return [x, y, x + card.width, y + card.height];
  });
  const [left, top] = [0, 1].map((side) => Math.min(...boxes.map((box) => box[side])));
  const [right, bottom] = [2, 3].map((side) => Math.max(...boxes.map((box) => box[side])));
  const fitting = Math.min(1, (width - margin) / (right - left), (height - margin) / (bottom - top));
  const zoom = Math.max(leastZoom, fitting);
  return { x: (width - zoom * (left + right)) / 2, y: (height - zoom * (top + bottom)) / 2, zoom };
}

export interface View {
  /** Where the canvas starts when its tab is shown again. */
  kept: Viewport | undefined;
  /** Holds the view as it is. */
  keep: () => void;
  /** Shows the whole graph again. */
  fit: () => void;
}

export function useView(): View {
  const key = useStudio(({ name, prefix }) => `${name} ${prefix}`);
  const board = useStudio(boardOf);
  const { getViewport, setViewport } = useReactFlow();
  const width = useViewportStore((view) => view.width);
  const height = useViewportStore((view) => view.height);
  const node = useStudio((state) => state.node);
  const isMaximised = useStudio((state) => state.isMaximised);
  const wasMaximised = useRef(isMaximised);

  useEffect(() => {
    if (wasMaximised.current !== isMaximised) chosen.delete(key);
    wasMaximised.current = isMaximised;
  }, [key, isMaximised]);
  // What an editor adds is placed without regard to the view.
  useEffect(() => {
    if (useStudio.getState().dock === "editor") chosen.delete(key);
  }, [key, board.cards.size]);
  useEffect(() => {
    const view = chosen.get(key);
    if (view) void setViewport(view);
  }, [key, setViewport]);
  useEffect(() => {
    if (width > 0 && !chosen.has(key)) void setViewport(fitted(board, width, height));
  }, [key, board, width, height, setViewport]);

  // A node that is selected out of sight, as from the inspector, is brought into view.
  useEffect(() => {
    const [view, { cards, positions }] = [chosen.get(key), boardOf()];
    const [card, place] = [cards.get(node ?? ""), positions.get(node ?? "")];
    if (!view || !card || !place || width === 0) return;
    const shift = (start: number, length: number, room: number) =>
      start + length < margin || start > room - margin ? (room - length) / 2 - start : 0;
    const x = view.x + shift(view.x + place[0] * view.zoom, card.width * view.zoom, width);
    const y = view.y + shift(view.y + place[1] * view.zoom, card.height * view.zoom, height);
    if (x === view.x && y === view.y) return;
    chosen.set(key, { ...view, x, y });
    void setViewport({ ...view, x, y });
    // A change of size alone must not move the view.
  }, [node]);

  return {
    kept: chosen.get(key),
    keep: () => void chosen.set(key, getViewport()),
    fit: () => {
      chosen.delete(key);
      void setViewport(fitted(boardOf(), width, height));
    },
  };
}
