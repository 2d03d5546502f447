import type { PointerEvent as ReactPointerEvent } from "react";

/** A press that moves less than this is a click. */
const slackPixels = 3;

interface Dragging {
  /** Hears the pixels from the press. */
  move: (x: number, y: number, event: PointerEvent) => void;
  /** The button was let go after moving. */
  drop?: (x: number, y: number, event: PointerEvent) => void;
  /** However it ended, Escape included. */
  end?: () => void;
}

/** Follows the pointer from a press of its main button. */
export function drag(down: ReactPointerEvent, { move, drop, end }: Dragging): void {
  if (down.button !== 0) return;
  down.stopPropagation();
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  const offsetOf = (event: PointerEvent) =>
    [event.clientX - down.clientX, event.clientY - down.clientY] as const;
  let hasMoved = false;
  const finish = () => {
    listening.abort();
    end?.();
  };
  const onMove = (event: PointerEvent) => {
    hasMoved ||= Math.hypot(...offsetOf(event)) >= slackPixels;
    if (hasMoved) move(...offsetOf(event), event);
  };
  const onUp = (event: PointerEvent) => {
    if (hasMoved) drop?.(...offsetOf(event), event);
    finish();
  };
  const onKey = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    finish();
  };
  addEventListener("pointermove", onMove, options);
  addEventListener("pointerup", onUp, options);
  addEventListener("pointercancel", finish, options);
  addEventListener("keydown", onKey, options);
}

export const clamp = (value: number, low: number, high: number): number =>
  Math.max(low, Math.min(high, value));
