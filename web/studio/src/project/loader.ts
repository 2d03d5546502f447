import { LissomError, type Diagnostic, type Graph } from "lissom";
import {
  exportGlbOf,
  LoadCache,
  loadGraph,
  parseGraph,
  starterGraph,
  type FileOptions,
} from "lissom/authoring";
import type { Object3D } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { inline, parseObject } from "../document/json";
import { messageOf } from "../store";
import { fileNameOf, type Source } from "./source";

export interface Loaded {
  /** Not there if the diagnostics have an error. */
  graph?: Graph;
  /** A pack may have none. The same object comes back until the model changes. */
  model?: Object3D;
  diagnostics: Diagnostic[];
}

async function dracoDecoder(): Promise<object> {
  const [{ default: create }, { default: wasm }] = await Promise.all([
    import("draco3d/draco_decoder_nodejs.js"),
    import("draco3d/draco_decoder.wasm?url"),
  ]);
  return create({ wasmBinary: await (await fetch(wasm)).arrayBuffer() });
}

/** Turns a source's graph text into a graph and a model to draw, redoing only what an edit has changed. */
export class Loader {
  readonly #source: Source;
  readonly #options: FileOptions;
  #cache: LoadCache | undefined;
  #model: { setting: string; object: Object3D } | undefined;

  constructor(source: Source) {
    this.#source = source;
    this.#options = { ...source.options, draco: dracoDecoder, read: (path) => source.read(path) };
  }

  starter(modelPath: string): Promise<string> {
    return starterGraph(modelPath, this.#options);
  }

  forgetModel(): void {
    this.#model = undefined;
  }

  async load(text: string): Promise<Loaded> {
    const { graphPath, isPack } = this.#source;
    const diagnostics: Diagnostic[] = [];
    let graph: Graph | undefined;
    try {
      const cache = (this.#cache ??= await LoadCache.create());
      const folder = graphPath.slice(0, -fileNameOf(graphPath).length);
      const report = ({ severity, message }: Diagnostic) =>
        diagnostics.push({
          severity,
          message: message.startsWith(folder) ? message.slice(folder.length) : message,
        });
      const options = { ...this.#options, cache, report };
      graph = await (isPack ? loadGraph(graphPath, options) : parseGraph(text, graphPath, options));
      const model = this.#modelOf(text);
      return { graph, model: await (isPack ? model.catch(() => undefined) : model), diagnostics };
    } catch (failure) {
      graph?.dispose();
      const isReported =
        failure instanceof LissomError && diagnostics.some(({ severity }) => severity === "error");
      if (!isReported) diagnostics.push({ severity: "error", message: messageOf(failure) });
      return { diagnostics };
    }
  }

  dispose(): void {
    this.#cache?.dispose();
  }

  async #modelOf(text: string) {
    const setting = inline(parseObject(text)?.model);
    if (this.#model?.setting !== setting) {
      const { graphPath, isPack } = this.#source;
      const read = (path: string) => (path === graphPath && !isPack ? text : this.#source.read(path));
      const glb = await exportGlbOf(graphPath, { ...this.#options, read });
      this.#model = { setting, object: (await new GLTFLoader().parseAsync(glb.buffer, "")).scene };
    }
    return this.#model.object;
  }
}
