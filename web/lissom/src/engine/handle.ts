import { LissomError } from "../error.js";
import type { Engine } from "./engine.js";

const forgotten = new FinalizationRegistry<() => void>((destroy) => {
  try {
    destroy();
  } catch {
    // It was dropped in the middle of a frame, and there is no one left to tell.
  }
});

/** Owns memory in the WebAssembly module, until `dispose` or, at some time after it is unreachable, the collector. */
export abstract class Handle {
  /** @internal */
  readonly engine: Engine;
  /** @internal */
  readonly id: number;
  #destroy: (() => void) | undefined;

  /** @internal `destroy` must not refer to the handle. */
  protected constructor(engine: Engine, id: number, destroy: (id: number) => void) {
    this.engine = engine;
    this.id = id;
    this.#destroy = destroy.bind(undefined, id);
    forgotten.register(this, this.#destroy, this);
  }

  get disposed(): boolean {
    return this.#destroy === undefined;
  }

  /** Frees it now; later calls on it throw. What was made from it lives on. */
  dispose(): void {
    this.#destroy?.();
    this.#destroy = undefined;
    forgotten.unregister(this);
  }
}

export function idIn(engine: Engine, handle: Handle): number {
  if (!(handle instanceof Handle))
    throw new LissomError("bad_argument", "expected one of lissom's objects; is an `await` missing?");
  if (handle.engine === engine) return handle.id;
  const advice = 'import "lissom/authoring" before anything is loaded';
  throw new LissomError("bad_argument", `these objects live in different modules; ${advice}`);
}
