// The module reads files as it comes to their names and cannot wait for one. So a load runs in passes: each
// that meets something which is still on its way is thrown away, and repeated when that has arrived.
import type { DecoderModule } from "draco3d";
import { u32 } from "../engine/codec.js";
import type { Engine, Listener } from "../engine/engine.js";
import { Handle, idIn } from "../engine/handle.js";
import { startEngine } from "../engine/start.js";
import { LissomError, type Diagnostic } from "../error.js";
import type * as c from "../generated/c.js";
import { toGraphOptions, type GraphOptions } from "../graph.js";
import { platform } from "../platform/current.js";
import type { Place } from "../platform/places.js";
import { decodersReady, dracoDecoder, streamDecoders } from "./decoders.js";

export type FileContent = Uint8Array | ArrayBuffer | string;

/** Remembers the last load's models and clips, so that the next compresses only what has changed. One a graph. */
export class LoadCache extends Handle {
  static async create(): Promise<LoadCache> {
    const engine = await startEngine();
    return new LoadCache(engine, engine.c.loadCacheCreate(), engine.c.loadCacheDestroy);
  }
}

export interface FileOptions extends GraphOptions {
  /**
   * Gives a file by its path, or nothing if there is none. By default files come from the disk in Node, and
   * from the first one's origin in a browser.
   */
  read?: (path: string) => FileContent | undefined | Promise<FileContent | undefined>;
  /** Hears the path of every file that a graph names, itself included, even when loading fails. */
  file?: (path: string) => void;
  /** From 0 to 1. The load blocks its thread meanwhile, so this is for a worker. */
  progress?: (fraction: number) => void;
  cache?: LoadCache;
  /** Makes Draco's decoder module, when a file first needs it. Node has it by default. */
  draco?: () => Promise<object>;
  /** Metres to the file's unit; by default the file's word, or a guess. */
  unit?: number;
  up?: "guess" | "y" | "z";
  /** Of compression, in metres; 0.1 mm by default. */
  tolerance?: number;
  compression?: "fastest" | "smallest";
  /** Lets a model refer to files outside its own folder. */
  allowOutsideFiles?: boolean;
}

type Files = Required<Pick<FileOptions, "read">> & Omit<Place, "read">;

type Work<Result> = (engine: Engine, path: string, options: Partial<c.FileOptions>) => Result;

let draco: DecoderModule | undefined;

function toBytes(content: FileContent | undefined) {
  if (typeof content === "string") return new TextEncoder().encode(content);
  return content === undefined || ArrayBuffer.isView(content) ? content : new Uint8Array(content);
}

class Load {
  readonly #engine: Engine;
  readonly #options: FileOptions;
  readonly #files: Files;
  readonly #contents = new Map<string, Uint8Array | undefined>();
  /** The file that the module is reading. */
  #lent = 0;
  awaited: Promise<unknown>[] = [];
  diagnostics: Diagnostic[] = [];
  files: string[] = [];

  constructor(engine: Engine, options: FileOptions, files: Files) {
    this.#engine = engine;
    this.#options = options;
    this.#files = files;
  }

  pass<Result>(path: string, work: Work<Result>): Result {
    const engine = this.#engine;
    const { unit, up, tolerance, compression, allowOutsideFiles, cache } = this.#options;
    [this.awaited, this.diagnostics, this.files] = [[], [], []];
    try {
      return engine.listening(this.#listener(), () => {
        const graph = toGraphOptions(engine, this.#options);
        const settings = { unit, up, tolerance, compression, allowOutsideFiles };
        return work(engine, path, {
          ...engine.hooks.files,
          ...settings,
          graph,
          cache: cache && idIn(engine, cache),
        });
      });
    } finally {
      this.#takeBack();
    }
  }

  #listener(): Listener {
    const { heap } = this.#engine;
    return {
      ...streamDecoders(heap),
      ...(draco ? dracoDecoder(heap, draco) : { dracoOpen: () => this.#askForDraco() }),
      report: (severity, message) => this.diagnostics.push({ severity, message }),
      file: (path) => this.files.push(path),
      leavesFolder: this.#files.leavesFolder,
      progress: this.#options.progress,
      read: (path, data, size) => {
        this.#takeBack();
        const bytes = this.#content(path);
        if (!bytes) return "not_found";
        this.#lent = heap.allocate(bytes.length);
        heap.bytes.set(bytes, this.#lent);
        u32.write(heap, data, this.#lent);
        u32.write(heap, size, bytes.length);
        return "ok";
      },
    };
  }

  #content(path: string) {
    if (!this.#contents.has(path)) {
      const content = this.#files.read(path);
      this.#contents.set(path, content instanceof Promise ? undefined : toBytes(content));
      if (content instanceof Promise)
        this.awaited.push(content.then((arrived) => this.#contents.set(path, toBytes(arrived))));
    }
    return this.#contents.get(path);
  }

  #takeBack() {
    this.#engine.heap.free(this.#lent);
    this.#lent = 0;
  }

  #askForDraco() {
    const create = this.#options.draco ?? platform.loadDraco;
    if (!create)
      throw new LissomError("unsupported", "the model is compressed with Draco; give the `draco` option");
    this.awaited.push(create().then((module) => (draco = module as DecoderModule)));
    return false;
  }
}

export async function load<Result>(
  source: string | URL,
  options: FileOptions,
  work: Work<Result>,
  discard = (result: Result) => {
    if (result instanceof Handle) result.dispose();
  },
): Promise<Result> {
  const [engine] = await Promise.all([startEngine(), decodersReady()]);
  const files: Files = options.read ? { path: String(source), read: options.read } : platform.locate(source);
  const state = new Load(engine, options, files);
  for (;;) {
    let outcome: { result: Result } | { failure: unknown };
    try {
      outcome = { result: state.pass(files.path, work) };
    } catch (failure) {
      outcome = { failure };
    }
    if (state.awaited.length === 0) {
      for (const file of state.files) options.file?.(file);
      for (const diagnostic of state.diagnostics) options.report?.(diagnostic);
      if ("result" in outcome) return outcome.result;
      if (outcome.failure instanceof LissomError) outcome.failure.diagnostics = state.diagnostics;
      throw outcome.failure;
    }
    if ("result" in outcome) discard(outcome.result);
    await Promise.all(state.awaited);
  }
}
