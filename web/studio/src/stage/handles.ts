// Dots and labels over the stage, which follow points of the world.
import { MathUtils, type Vector3 } from "three";
import type { Viewpoint } from "./viewpoint";

/** How far a point that is out of view is shown from the stage's edges: left and right, top, bottom. */
const margins = [16, 56, 40];
const labelPixels = 15;

export interface Handle {
  /** No two have the same. */
  title: string;
  className: string;
  /** In the world. */
  at: Vector3;
  text?: string;
  /** Out of view it waits at the edge, from where it can be dragged back. */
  staysInView?: boolean;
  /**
   * Called as a drag starts. What it returns hears how far the pointer has taken the handle across the view, in the
   * world.
   */
  grab?: (down: PointerEvent) => (shift: Vector3, move: PointerEvent) => void;
}

export class Handles {
  readonly #layer: HTMLElement;
  readonly #viewpoint: Viewpoint;
  readonly #dots = new Map<string, HTMLElement>();

  constructor(layer: HTMLElement, viewpoint: Viewpoint) {
    this.#layer = layer;
    this.#viewpoint = viewpoint;
  }

  show(handles: Handle[]): void {
    const unused = new Set(this.#dots.keys());
    const width = this.#layer.clientWidth;
    const labelled: Vector3[] = [];
    const places = handles.map((handle) => this.#placeOf(handle));
    for (const [i, handle] of handles.entries()) {
      const { title, className, text = "" } = handle;
      const { place, isAway } = places[i];
      const dot = this.#dots.get(title) ?? this.#layer.appendChild(document.createElement("div"));
      this.#dots.set(title, dot);
      unused.delete(title);
      Object.assign(dot, { title, className: `${className}${isAway ? " away" : ""}`, hidden: place.z > 1 });
      dot.classList.toggle("leftward", place.x > width - 90);
      const below = labelled.filter((other) => other.distanceTo(place) < labelPixels).length;
      if (text) labelled.push(place);
      dot.dataset.text = text;
      dot.style.setProperty("--below", `${below * labelPixels}px`);
      dot.style.translate = `${place.x}px ${place.y}px`;
      dot.onpointerdown = (down) => {
        this.#drag(dot, down, handle, isAway);
      };
    }
    for (const title of unused) {
      this.#dots.get(title)?.remove();
      this.#dots.delete(title);
    }
  }

  #placeOf({ at, staysInView }: Handle) {
    const place = this.#viewpoint.toScreen(at);
    if (!staysInView) return { place, isAway: false };
    const { clientWidth: width, clientHeight: height } = this.#layer;
    const [side, top, bottom] = margins;
    const isAway = place.z > 1 || place.x < 0 || place.x > width || place.y < 0 || place.y > height;
    if (!isAway) return { place, isAway };
    // A point behind the camera is projected to the opposite side.
    if (place.z > 1) place.set(place.x < width / 2 ? width : 0, height - place.y, 0);
    place.set(
      MathUtils.clamp(place.x, side, width - side),
      MathUtils.clamp(place.y, top, height - bottom),
      0,
    );
    return { place, isAway };
  }

  #drag(dot: HTMLElement, down: PointerEvent, { at, grab }: Handle, isAway: boolean) {
    if (!grab || down.button !== 0) return;
    const viewpoint = this.#viewpoint;
    const anchor = isAway ? viewpoint.orbit.target.clone() : at;
    const start = isAway ? at : viewpoint.pointFacing(down, anchor);
    const drag = grab(down);
    dot.setPointerCapture(down.pointerId);
    dot.onpointermove = (move) => {
      drag(viewpoint.pointFacing(move, anchor).sub(start), move);
    };
    dot.onlostpointercapture = () => (dot.onpointermove = null);
  }
}

export const millimetres = (value: number): number => Number(value.toFixed(3)) + 0;
