import { LissomError, type Diagnostic, type Graph } from "lissom";
import {
  exportGlb,
  exportGlbOf,
  LoadCache,
  loadGraph,
  loadTake,
  openGraph,
  parseGraph,
  starterGraph,
} from "lissom/authoring";
import type { FileOptions, Problem, Take } from "lissom/authoring";
import type { Object3D } from "three";
import { inline, parseObject, textOf } from "../document/json";
import { loadCustomNodes } from "../document/schema";
import { makeMannequin } from "../stage/mannequin";
import { messageOf } from "../store";
import { decode, type Bytes } from "./bytes";
import { dropped, keyOf } from "./dropped";
import { hasMeshes, parseModel } from "./model";
import { fileNameOf, folderOf, isImage, isModel, resolvePath } from "./paths";
import { described } from "./problems";
import type { Source } from "./source";

export interface Loaded {
  /** Not there if the diagnostics have an error. */
  graph?: Graph;
  /** The same object comes back until the model changes. */
  model?: Object3D;
  /** False if a mannequin stands in for the model. */
  hasMesh: boolean;
  diagnostics: Problem[];
  /** The text of the schema that the graph names, which may describe a game's own nodes. */
  schema?: string;
  /** The paths that were read. */
  files: string[];
  /** The paths that were not there. */
  missing: string[];
  /** What was wrong with those files, or cannot be shown of them. */
  notes: string[];
}

/** What a file holds, to tell a character from its clips. */
export interface Survey {
  path: string;
  hasMesh: boolean;
  bones: string[];
  clips: { name: string; duration: number }[];
}

/** A model cannot be read without these files. */
export class Incomplete extends Error {
  readonly missing: string[];

  constructor(missing: string[], cause: unknown) {
    super(messageOf(cause), { cause });
    this.missing = missing;
  }
}

async function dracoDecoder(): Promise<object> {
  const [{ default: create }, { default: wasm }] = await Promise.all([
    import("draco3d/draco_decoder_nodejs.js"),
    import("draco3d/draco_decoder.wasm?url"),
  ]);
  return create({ wasmBinary: await (await fetch(wasm)).arrayBuffer() });
}

/** Options for one load, which note what it asks for. */
class Reading {
  readonly options: FileOptions;
  readonly #isThere = new Map<string, boolean>();

  constructor(source: Source, graphText?: string) {
    const read = (path: string) => {
      if (path === source.graphPath && !source.isPack && graphText !== undefined) return graphText;
      const note = (bytes: Bytes | undefined) => {
        this.#isThere.set(path, !!bytes);
        return bytes;
      };
      const bytes = source.read(path);
      return bytes instanceof Promise ? bytes.then(note) : note(bytes);
    };
    this.options = { ...source.options, draco: dracoDecoder, read };
  }

  get found(): string[] {
    return [...this.#isThere.keys()].filter((path) => this.#isThere.get(path));
  }

  /** A load tries a file under several spellings and in several folders, and a pattern as a file's name. */
  get missing(): string[] {
    const key = (path: string) => keyOf(path).replaceAll("%20", " ");
    const found = new Set(this.found.map(key));
    const lacked = [...this.#isThere.keys()].filter((path) => !found.has(key(path)) && /\.\w+$/.test(path));
    return [...new Map(lacked.map((path) => [key(path), path])).values()].filter(
      (path) => !/[*?]/.test(path),
    );
  }
}

async function withModel<Result>(source: Source, work: (options: FileOptions) => Promise<Result>) {
  const reading = new Reading(source);
  try {
    return await work(reading.options);
  } catch (failure) {
    const missing = reading.missing.filter((path) => !isImage(path));
    throw missing.length > 0 ? new Incomplete(missing, failure) : failure;
  }
}

export const starterOf = (source: Source, path: string, animations?: string[]): Promise<string> =>
  withModel(source, (options) => starterGraph(path, { ...options, animations }));

export function survey(source: Source, path: string): Promise<Survey> {
  return withModel(source, async (options) => {
    const hasMesh = !/\.bvh$/i.test(path) && hasMeshes(await exportGlb(path, options));
    // The clips are only counted, so a coarse tolerance saves time.
    const nodes = { rest: { type: "rest" } };
    const text = JSON.stringify({
      format: 1,
      model: fileNameOf(path),
      tolerance: 0.1,
      nodes,
      output: "rest",
    });
    const graph = await parseGraph(text, path, options).catch((failure: unknown) => {
      throw new Error(messageOf(failure).replace(`${path}:1: `, ""));
    });
    const clips = graph.clips.map(({ name, duration }) => ({ name, duration }));
    const bones = graph.skeleton.bones.map(({ name }) => name);
    graph.dispose();
    return { path, hasMesh, bones, clips };
  });
}

/** The guesses and bone maps that every such file gets stay in the list of messages. */
const isRoutine = (note: string) => /: BVH states no | (is|are) retargeted |an earlier file has/.test(note);

type Drawn = Pick<Loaded, "hasMesh" | "files" | "missing" | "notes"> & { setting: string; model: Object3D };

/** Turns a source's graph text into a graph and a model to draw, redoing only what an edit has changed. */
export class Loader {
  readonly #source: Source;
  #cache: LoadCache | undefined;
  #drawn: Drawn | undefined;

  constructor(source: Source) {
    this.#source = source;
  }

  forgetModel(): void {
    this.#drawn = undefined;
  }

  async load(text: string): Promise<Loaded> {
    const { graphPath, isPack } = this.#source;
    const reading = new Reading(this.#source, text);
    const diagnostics: Problem[] = [];
    const schema = await this.#schemaOf(text).catch(() => undefined);
    let graph: Graph | undefined;
    try {
      const cache = (this.#cache ??= await LoadCache.create());
      const options = { ...reading.options, cache };
      const hear = (problem: Diagnostic) =>
        diagnostics.push({ path: [], ...problem, message: this.#shortened(problem.message) });
      const opened = isPack
        ? { graph: await loadGraph(graphPath, { ...options, report: hear }), problems: [] }
        : await openGraph(text, graphPath, { ...options, schema });
      opened.problems.forEach(hear);
      graph = opened.graph;
      if (!graph) return this.#refused(reading, diagnostics, schema);
      const { model, hasMesh, files, missing, notes } = await this.#draw(text, graph);
      const own = diagnostics.flatMap((one) => (one.severity === "note" ? [described(one)] : []));
      return {
        ...{ graph, model, hasMesh, diagnostics, schema, missing },
        files: [...new Set([...reading.found, ...files])],
        notes: [...new Set([...own, ...notes])].filter((note) => !isRoutine(note)),
      };
    } catch (failure) {
      graph?.dispose();
      const isReported =
        failure instanceof LissomError && diagnostics.some(({ severity }) => severity === "error");
      if (!isReported) diagnostics.push({ severity: "error", message: messageOf(failure), path: [] });
      return this.#refused(reading, diagnostics, schema);
    }
  }

  #refused(reading: Reading, diagnostics: Problem[], schema?: string): Loaded {
    const { server } = this.#source;
    const missing = reading.missing.filter((path) => !server?.listing.refused[path]);
    for (const path of reading.missing) {
      const refusal = server?.listing.refused[path];
      if (refusal) diagnostics.unshift({ severity: "error", message: this.#shortened(refusal), path: [] });
    }
    // Every folder lists all that was dropped, so one without clips is not found to be missing.
    if (!server && dropped.names.filter(isModel).length < 2)
      missing.push(...reading.found.filter((path) => path.endsWith("/")));
    return { hasMesh: true, diagnostics, schema, files: reading.found, missing, notes: [] };
  }

  /** One that is not at hand, or is on the web, is no mistake: only editors read it. */
  async #schemaOf(text: string) {
    const { server, graphPath } = this.#source;
    const name = server ? "" : textOf(parseObject(text)?.$schema);
    const path = name === "" ? server?.listing.schema : resolvePath(graphPath, name);
    const named = path === undefined ? undefined : await this.#source.read(path);
    const bytes = dropped.schema === undefined ? named : dropped.get(dropped.schema)?.bytes;
    const schema = bytes && (await decode(bytes));
    return loadCustomNodes(schema).length > 0 ? schema : undefined;
  }

  /** The uncut take of one of the graph's clips. */
  take(text: string, clip: string): Promise<Take> {
    const { options } = new Reading(this.#source, text);
    return loadTake(text, this.#source.graphPath, clip, { ...options, cache: this.#cache });
  }

  dispose(): void {
    this.#cache?.dispose();
  }

  #shortened(message: string) {
    const folder = folderOf(this.#source.graphPath);
    return message.startsWith(folder) ? message.slice(folder.length) : message;
  }

  async #draw(text: string, { skeleton }: Graph): Promise<Drawn> {
    const setting = inline(parseObject(text)?.model);
    if (this.#drawn?.setting === setting) return this.#drawn;
    const { graphPath, isPack } = this.#source;
    const reading = new Reading(this.#source, text);
    const glb = await exportGlbOf(graphPath, reading.options).catch((failure: unknown) => {
      if (!isPack) throw failure;
    });
    const [{ found, missing }, notes] = [reading, new Set<string>()];
    const hasMesh = !!glb && hasMeshes(glb);
    const model = hasMesh ? await parseModel(glb, missing.length > 0, notes) : makeMannequin(skeleton.bones);
    const name = fileNameOf(found.find(isModel) ?? graphPath);
    // An FBX file's texture is sought in several folders, in all of which a dropped one seems to be.
    const files = found.filter((path, i) => found.findIndex((one) => keyOf(one) === keyOf(path)) === i);
    this.#drawn = {
      setting,
      model,
      hasMesh,
      files,
      missing,
      notes: [...notes].map((note) => `${name}: ${note}`),
    };
    return this.#drawn;
  }
}
