// Source files: models, graphs as JSON, scripts. Importing this makes the whole package run on the larger
// module, which has the runtime in it too. See docs/web.md.
import type { Character } from "../character.js";
import type { Engine } from "../engine/engine.js";
import { Handle, idIn } from "../engine/handle.js";
import { startEngine, useModule } from "../engine/start.js";
import { ClipSet, Graph } from "../graph.js";
import { takeBytes, takeText } from "./buffers.js";
import { load, type FileOptions } from "./load.js";

export * from "./editor.js";
export { LoadCache, type FileContent, type FileOptions } from "./load.js";

useModule(() => new URL("../authoring.wasm", import.meta.url));

/** A graph with its model, clips and linked graphs; or a pack. An error names the file and the line. */
export function loadGraph(path: string | URL, options: FileOptions = {}): Promise<Graph> {
  return load(path, options, (engine, ...rest) => new Graph(engine, engine.c.loadGraph(...rest)));
}

/** The same from text. `path` names it in errors, and the paths in it are relative to that. */
export function parseGraph(json: string, path: string | URL, options: FileOptions = {}): Promise<Graph> {
  return load(path, options, (engine, ...rest) => new Graph(engine, engine.c.parseGraph(json, ...rest)));
}

/** A file like a graph's that needs no `nodes` or `output`, for its clips alone; or a pack. */
export function loadClipSet(path: string | URL, options: FileOptions = {}): Promise<ClipSet> {
  return load(path, options, (engine, ...rest) => new ClipSet(engine, engine.c.loadClipSet(...rest)));
}

/** The path of the model that a graph file names, for drawing it. */
export function modelPathOf(graphPath: string | URL, options: FileOptions = {}): Promise<string> {
  return load(graphPath, options, (engine, ...rest) => takeText(engine, engine.c.webModelPathOf(...rest)));
}

/** The bytes that `lissom pack` writes. */
export function makePack(source: Graph | ClipSet): Uint8Array<ArrayBuffer> {
  const { engine, id } = source;
  return takeBytes(engine, source instanceof Graph ? engine.c.makePack(id) : engine.c.makeClipSetPack(id));
}

/** The JSON Schema of a graph file, as text. */
export async function graphSchema(): Promise<string> {
  const engine = await startEngine();
  return takeText(engine, engine.c.graphSchema());
}

/**
 * A glTF, VRM, FBX or BVH file as one GLB for a renderer, with no animation and no mesh compression. What was
 * guessed or passed over goes to `report`.
 */
export function exportGlb(path: string | URL, options: FileOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  return load(path, options, (engine, ...rest) => takeBytes(engine, engine.c.webExportGlb(...rest)));
}

/** The same for the model that a graph file names, with the graph's `unit` and `up`. */
export function exportGlbOf(
  graphPath: string | URL,
  options: FileOptions = {},
): Promise<Uint8Array<ArrayBuffer>> {
  return load(graphPath, options, (engine, ...rest) => takeBytes(engine, engine.c.webExportGlbOf(...rest)));
}

/**
 * What `lissom new` writes for a model, for a graph that is to lie beside it. `animations` are files of clips,
 * by their paths from there.
 */
export function starterGraph(
  path: string | URL,
  options: FileOptions & { animations?: readonly string[] } = {},
): Promise<string> {
  const animations = JSON.stringify(options.animations ?? []);
  return load(path, options, (engine, ...rest) =>
    takeText(engine, engine.c.webStarterGraph(animations, ...rest)),
  );
}

/** Timed inputs for a character, as `lissom run` plays them. Immutable. */
export class Script extends Handle {
  /** If not, the character should have the `applyRootMotion` option. */
  readonly hasPath: boolean;

  /** Every name in it is checked against `graph`. An error names the line. */
  static load(path: string | URL, graph: Graph, options: FileOptions = {}): Promise<Script> {
    return load(path, options, (engine, name, files) => {
      return new Script(engine, engine.c.scriptLoad(name, idIn(engine, graph), files));
    });
  }

  static parse(json: string, path: string | URL, graph: Graph, options: FileOptions = {}): Promise<Script> {
    return load(path, options, (engine, name, files) => {
      return new Script(engine, engine.c.scriptParse(json, name, idIn(engine, graph), files));
    });
  }

  private constructor(engine: Engine, id: number) {
    super(engine, id, engine.c.scriptDestroy);
    this.hasPath = engine.c.scriptHasPath(id);
  }

  /**
   * Call before the frame at `time`: gives the character the steps after `previousTime` and up to `time`, and
   * its place on the path. For the first frame, `previousTime` is below 0.
   */
  apply(character: Character, previousTime: number, time: number): void {
    this.engine.c.scriptApply(this.id, idIn(this.engine, character), previousTime, time);
    character.noticeGraph();
  }
}
