// What is in extras.wasm, which is fetched when it is first needed. See web/native/split.py.
import { LissomError } from "../error.js";
import { compile, type ModuleSource } from "./modules.js";

export class Extras {
  /** Counts the times that the module asked for a node that is not here yet. */
  misses = 0;
  /** Stand-ins for the nodes' hooks, which make a load fail cleanly. */
  readonly imports: WebAssembly.Imports = {};
  readonly #source: ModuleSource;
  #loading: Promise<void> | undefined;

  constructor(module: WebAssembly.Module, source: ModuleSource) {
    this.#source = source;
    const miss = () => {
      ++this.misses;
    };
    for (const { module: space, name } of WebAssembly.Module.imports(module))
      if (space !== "lissom") (this.imports[space] ??= {})[name] = miss;
  }

  /** Puts the real hooks in the stand-ins' places. After a failure it may be tried again. */
  load(exports: WebAssembly.Exports): Promise<void> {
    return (this.#loading ??= this.#link(exports).catch((failure: unknown) => {
      this.#loading = undefined;
      throw failure;
    }));
  }

  async #link(exports: WebAssembly.Exports) {
    const build = Object.keys(this.imports).at(0);
    // The authoring module is whole.
    if (build === undefined) return;
    const module = await compile(this.#source);
    if (!WebAssembly.Module.imports(module).some((wanted) => wanted.module === build))
      throw new LissomError("unsupported", "extras.wasm is not of the same build as runtime.wasm");
    await WebAssembly.instantiate(module, { [build]: exports });
  }
}
