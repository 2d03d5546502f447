import { wholeConvention, type Convention } from "../convention.js";
import { LissomError } from "../error.js";
import { Engine } from "./engine.js";
import { compile, type ModuleSource } from "./modules.js";

export interface StartOptions {
  /** The module, or where it is, if not beside the package's scripts. */
  wasm?: ModuleSource;
  /** The same for extras.wasm, which is read only when it is needed. */
  extras?: ModuleSource;
  /** The axes and the unit of all that lissom takes and gives. Start with it before the first load. */
  convention?: Convention;
}

let location = () => new URL("../runtime.wasm", import.meta.url);
let starting: Promise<Engine> | undefined;
let started: Engine | undefined;

/** Everything that is loaded from now on lives in this module. */
export function useModule(url: () => URL) {
  location = url;
  starting = started = undefined;
}

async function instantiate({ wasm, extras, convention }: StartOptions) {
  return Engine.create(
    await compile(wasm ?? location()),
    extras ?? new URL("../extras.wasm", import.meta.url),
    wholeConvention(convention),
  );
}

export async function startEngine(options: StartOptions = {}): Promise<Engine> {
  const attempt = (starting ??= instantiate(options));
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
  const { c, convention } = await startEngine(options);
  if (
    options.convention &&
    JSON.stringify(wholeConvention(options.convention)) !== JSON.stringify(convention)
  )
    throw new LissomError("bad_argument", "lissom has already started, in another convention");
  return { version: c.version(), simd: c.activeSimd() };
}
