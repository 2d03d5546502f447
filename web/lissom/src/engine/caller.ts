import { LissomError, type ErrorCode } from "../error.js";
import { status } from "../generated/c.js";
import type { Heap } from "./heap.js";

export interface CallerExports {
  lissom_error_message(context: number): number;
  emscripten_stack_get_current(): number;
  _emscripten_stack_restore(pointer: number): void;
}

/** Makes calls into a module, and carries failures across it in both directions. */
export class Caller {
  context = 0;
  readonly #wasm: CallerExports;
  readonly #heap: Heap;
  /** Where the module's stack stands whenever JavaScript is running. */
  #stack: number;
  #thrown: { value: unknown } | undefined;

  constructor(wasm: CallerExports, heap: Heap) {
    this.#wasm = wasm;
    this.#heap = heap;
    this.#stack = wasm.emscripten_stack_get_current();
  }

  /** Frees the temporaries that `work` takes, however it ends. */
  call<Result>(work: () => Result): Result {
    const mark = this.#heap.mark;
    try {
      return work();
    } catch (failure) {
      // If it was thrown through the module, nothing there has unwound.
      this.#wasm._emscripten_stack_restore(this.#stack);
      throw failure;
    } finally {
      this.#heap.release(mark);
    }
  }

  check(outcome: number) {
    const thrown = this.#thrown;
    this.#thrown = undefined;
    if (thrown) throw thrown.value;
    if (outcome === 0) return;
    const message = this.#heap.text(this.#wasm.lissom_error_message(this.context));
    throw new LissomError(status.decode(outcome) as ErrorCode, message);
  }

  /** Runs the user's code from inside a call. What it throws waits until that call has finished its work. */
  callBack<Result>(work: () => Result): Result | undefined {
    const stack = this.#stack;
    let thrown = this.#thrown;
    this.#thrown = undefined;
    this.#stack = this.#wasm.emscripten_stack_get_current();
    try {
      return work();
    } catch (value) {
      thrown ??= { value };
      return undefined;
    } finally {
      this.#stack = stack;
      this.#thrown = thrown;
    }
  }
}
