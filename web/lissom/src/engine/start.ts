import { LissomError } from "../error.js";
import { readSource } from "../platform/current.js";
import { Engine } from "./engine.js";

export interface StartOptions {
  /** The module, or where it is, if not beside the package's scripts. */
  wasm?: string | URL | BufferSource | WebAssembly.Module;
}

let location = () => new URL("../runtime.wasm", import.meta.url);
let starting: Promise<Engine> | undefined;
let started: Engine | undefined;

/** Everything that is loaded from now on lives in this module. */
export function useModule(url: () => URL) {
  location = url;
  starting = started = undefined;
}

async function instantiate(wasm: NonNullable<StartOptions["wasm"]>) {
  if (wasm instanceof WebAssembly.Module) return Engine.create(wasm);
  const bytes = typeof wasm === "string" || wasm instanceof URL ? await readSource(wasm) : wasm;
  if (!WebAssembly.validate(bytes)) {
    const causes = "the file is not the module, or this engine lacks WebAssembly SIMD";
    throw new LissomError("unsupported", `cannot start lissom: ${causes}`);
  }
  return Engine.create(await WebAssembly.compile(bytes));
}

export async function startEngine(options: StartOptions = {}): Promise<Engine> {
  const attempt = (starting ??= instantiate(options.wasm ?? location()));
  try {
    const engine = await attempt;
    if (starting === attempt) started = engine;
    return engine;
  } catch (failure) {
    if (starting === attempt) starting = undefined;
    throw failure;
  }
}

export function startedEngine(): Engine {
  if (started) return started;
  throw new LissomError("bad_argument", "lissom has not started: first await a load, or start()");
}

export interface About {
  version: string;
  /** The instruction set, which is "wasm". */
  simd: string;
}

/** Starts the WebAssembly module, once. Every load does so by itself, so this is needed only for options. */
export async function start(options: StartOptions = {}): Promise<About> {
  const { c } = await startEngine(options);
  return { version: c.version(), simd: c.activeSimd() };
}
