import { LissomError, type ErrorCode } from "../error.js";
import {
  bind,
  convention as conventionCodec,
  importsOf,
  type Convention,
  type Exports,
  type Host,
  type WebHooks,
} from "../generated/c.js";
import { Caller, type CallerExports } from "./caller.js";
import { Extras } from "./extras.js";
import { Heap, type HeapExports } from "./heap.js";
import type { ModuleSource } from "./modules.js";

type ModuleExports = Exports & HeapExports & CallerExports & { __wasm_call_ctors(): void };

/** Who hears the module's calls to its host. */
export type Listener = Partial<Host>;

/** One running module, with its one context. */
export class Engine {
  readonly heap: Heap;
  readonly caller: Caller;
  /** The C API. */
  readonly c: ReturnType<typeof bind>;
  readonly hooks: WebHooks;
  readonly convention: Convention;
  /** By character. Weak, as each belongs to its character, and may well refer to it. */
  readonly characterListeners = new Map<number, WeakRef<Listener>>();
  readonly #exports: WebAssembly.Exports;
  readonly #extras: Extras;
  #listener: Listener = {};

  static async create(
    module: WebAssembly.Module,
    extrasSource: ModuleSource,
    convention: Convention,
  ): Promise<Engine> {
    const host = {} as Host;
    const imports = importsOf(host, () => engine.heap);
    const extras = new Extras(module, extrasSource);
    const instance = await WebAssembly.instantiate(module, { lissom: imports, ...extras.imports });
    const engine: Engine = new Engine(instance.exports, host, extras, convention);
    return engine;
  }

  private constructor(exports: WebAssembly.Exports, host: Host, extras: Extras, convention: Convention) {
    this.convention = convention;
    const wasm = exports as unknown as ModuleExports;
    this.#exports = exports;
    this.#extras = extras;
    this.heap = new Heap(wasm);
    this.caller = new Caller(wasm, this.heap);
    Object.assign(host, this.#host());
    wasm.__wasm_call_ctors();
    this.heap.reserveScratch();
    this.c = bind(wasm, this.heap, this.caller);
    this.caller.context = this.scope((heap) =>
      this.c.contextCreate({ convention: heap.put(conventionCodec, convention) }),
    );
    this.hooks = this.c.webFindHooks();
  }

  /** For calls that take arrays: `work` may use the heap's temporaries. */
  scope<Result>(work: (heap: Heap) => Result): Result {
    return this.caller.call(() => work(this.heap));
  }

  /** If `load` fails for want of the extra nodes, fetches them and calls it again. */
  async withExtras<Result>(load: () => Result): Promise<Result> {
    const { misses } = this.#extras;
    try {
      return load();
    } catch (failure) {
      if (this.#extras.misses === misses) throw failure;
    }
    await this.loadExtras();
    return load();
  }

  loadExtras(): Promise<void> {
    return this.#extras.load(this.#exports);
  }

  listening<Result>(listener: Listener, work: (heap: Heap) => Result): Result {
    const outer = this.#listener;
    this.#listener = listener;
    try {
      return this.scope(work);
    } finally {
      this.#listener = outer;
    }
  }

  #host(): Host {
    const forward =
      <Name extends keyof Host>(name: Name, otherwise?: ReturnType<Host[Name]>) =>
      (...values: unknown[]) => {
        const method = this.#listener[name] as ((...values: unknown[]) => unknown) | undefined;
        return (this.caller.callBack(() => method?.(...values)) ?? otherwise) as ReturnType<Host[Name]>;
      };
    const listenerOf = (character: number) => this.characterListeners.get(character)?.deref();
    return {
      fail(status, message) {
        throw new LissomError(status as ErrorCode, message);
      },
      milliseconds: () => performance.now(),
      format: (number, out) => {
        this.heap.bytes.set(new TextEncoder().encode(`${Number(number.toPrecision(6))}\0`), out);
      },
      memoryGrew: () => {
        this.heap.refresh();
      },
      update: (character, ...rest) => {
        this.caller.callBack(() => listenerOf(character)?.update?.(character, ...rest));
      },
      event: (event) => {
        this.caller.callBack(() => listenerOf(event.character)?.event?.(event));
      },
      report: forward("report"),
      read: forward("read", "io"),
      leavesFolder: forward("leavesFolder", false),
      progress: forward("progress"),
      file: forward("file"),
      node: forward("node"),
      link: forward("link"),
      number: forward("number"),
      text: forward("text"),
      share: forward("share"),
      shape: forward("shape"),
      inflate: forward("inflate", false),
      meshopt: forward("meshopt", false),
      dracoOpen: forward("dracoOpen", false),
      dracoIndices: forward("dracoIndices", false),
      dracoAttribute: forward("dracoAttribute", false),
      dracoClose: forward("dracoClose"),
    };
  }
}
