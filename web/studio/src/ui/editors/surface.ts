// What the editors' drawing areas have in common.
import {
  useCallback,
  useEffect,
  useState,
  type DragEvent,
  type KeyboardEvent,
  type RefCallback,
} from "react";
import type { Start } from "../../document/draft";
import type { Path } from "../../document/json";
import { edit } from "../../project/project";
import { useStudio } from "../../store";
import { remove } from "../form/actions";
import { clipData } from "../graph/gestures";

export interface Size {
  width: number;
  height: number;
}

/** The size of the element that is given the ref. */
export function useSize(): [Size, RefCallback<HTMLElement>] {
  const [size, setSize] = useState({ width: 0, height: 0 });
  const ref = useCallback((element: HTMLElement | null) => {
    if (!element) return undefined;
    const measure = () => {
      setSize({ width: element.offsetWidth, height: element.offsetHeight });
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => {
      observer.disconnect();
    };
  }, []);
  return [size, ref];
}

/** The stage goes back to the graph when the editor closes. */
export function usePreviewEnd(): void {
  useEffect(
    () => () => {
      useStudio.setState({ preview: undefined });
    },
    [],
  );
}

/** The inspector shows it above the rest of the form. */
export function selectPart(part: Path | undefined): void {
  useStudio.setState({ part, bone: undefined });
}

/** Makes a start's changes, and selects the part that they add. */
export function addPart<Key extends string | number>(list: Path, start: Start<Key>): void {
  if ("reason" in start) return;
  edit(start.changes);
  selectPart([...list, start.value]);
}

/** A click on the background lets go of the selected part, and Delete removes it. */
export const surface = {
  tabIndex: -1,
  onPointerDown: (): void => {
    selectPart(undefined);
  },
  onKeyDown: (event: KeyboardEvent): void => {
    const { part } = useStudio.getState();
    if (!part || !["Delete", "Backspace"].includes(event.key)) return;
    event.stopPropagation();
    remove(part);
  },
};

/** Takes a clip that is dragged from the sidebar. */
export function takesClips(take: (clip: string, event: DragEvent) => void) {
  return {
    onDrop(event: DragEvent): void {
      const clip = event.dataTransfer.getData(clipData);
      if (clip) take(clip, event);
    },
  };
}

/** Round numbers from `low` to `high`, about `count` of them. */
export function ticksOf(low: number, high: number, count: number): { step: number; ticks: number[] } {
  const rough = (high - low) / Math.max(1, count) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return { step, ticks: Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(10))) };
}
