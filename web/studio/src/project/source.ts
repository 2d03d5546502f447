import type { FileOptions } from "lissom/authoring";
import { areEqual, bytesOf, decode, download, isUtf8, type Bytes, type StoredFile } from "./bytes";
import { dropped } from "./dropped";
import { fileNameOf, folderOf, isGraph, isPack, stemOf } from "./paths";
import type { Server } from "./served";

export interface StoredGraph {
  text: string;
  version: string;
  /** The file is in some code page, and the text has U+FFFD for its other letters. */
  hasLostLetters?: boolean;
}

interface Seen {
  stamp?: string;
  file?: StoredFile;
  isDropped: boolean;
}

const decoded = new WeakMap<Bytes, string>();

/** Where a graph and its files come from: the disk under `lissom view`, and otherwise what was dropped. */
export class Source {
  readonly graphPath: string;
  /** The model to write a first graph for, while there is none. */
  readonly modelPath: string | undefined;
  readonly server: Server | undefined;
  readonly isPack: boolean;
  readonly options: FileOptions;
  /** The graphs that are open, as they have been edited. */
  readonly texts = new Map<string, string>();
  readonly #seen = new Map<string, Seen>();

  constructor(graphPath: string, modelPath?: string, server?: Server) {
    [this.graphPath, this.modelPath, this.server] = [graphPath, modelPath, server];
    const listing = server?.listing;
    this.isPack = listing?.graph === graphPath ? listing.is_pack : isPack(graphPath);
    this.options = { tolerance: listing?.tolerance, allowOutsideFiles: listing?.allow_outside_files ?? true };
  }

  read(path: string): Bytes | undefined | Promise<Bytes | undefined> {
    const text = this.texts.get(path);
    if (text !== undefined) return bytesOf(text);
    const file = this.#stored(path);
    return file instanceof Promise ? file.then((arrived) => arrived?.bytes) : file?.bytes;
  }

  async readGraph(path: string): Promise<StoredGraph | undefined> {
    const file = await this.#stored(path);
    if (!file) return undefined;
    const { bytes, version } = file;
    const text = decoded.get(bytes) ?? (await decode(bytes));
    decoded.set(bytes, text);
    return { text, version, hasLostLetters: text.includes("\ufffd") && !isUtf8(bytes) };
  }

  /** Gives the new version; or nothing, without writing, if the stored one is not `version`. */
  async save(path: string, text: string, version: string | undefined): Promise<string | undefined> {
    if (this.server) return this.server.save(path, text, version);
    download(fileNameOf(path), text);
    return dropped.put(path, bytesOf(text));
  }

  /** Whether a dropped file stands in for one that the disk lacks. */
  isUncopied(path: string): boolean {
    return !!this.server && !!this.#seen.get(path)?.isDropped;
  }

  async copy(path: string): Promise<void> {
    const bytes = this.#seen.get(path)?.file?.bytes;
    if (bytes) await (isGraph(path) ? this.server?.save(path, bytes) : this.server?.copy(path, bytes));
  }

  /** Of the files that have been read, those that have changed since. */
  async changes(): Promise<string[]> {
    await this.server?.look();
    const hasChanged = ([path, { stamp, file, isDropped }]: [string, Seen]) =>
      stamp !== this.server?.listing.files[path] ||
      ((isDropped || !file) && file?.version !== this.#dropped(path)?.version);
    const changed = [...this.#seen].filter(hasChanged).map(([path]) => path);
    for (const path of changed) this.#seen.delete(path);
    return changed;
  }

  /**
   * How the graph is to name a dropped file, so that copying it will replace nothing. A glTF file with others of
   * its own gets a folder, since their names cannot change.
   */
  async place(name: string): Promise<string> {
    const { server } = this;
    const bytes = dropped.get(name)?.bytes;
    if (!server || !bytes) return name;
    const hasOthers = /\.gltf$/i.test(name) && /"uri"\s*:\s*"(?!data:)/.test(await decode(bytes));
    for (let number = 0; ; ++number) {
      const stem = stemOf(name) + (number > 1 ? `-${number}` : "");
      const reference = hasOthers && number > 0 ? `${stem}/${name}` : stem + name.slice(stemOf(name).length);
      const path = folderOf(this.graphPath) + reference;
      const { file } = await server.read(path);
      if (file && areEqual(file.bytes, bytes)) return reference;
      if (file || server.listing.refused[path] || (hasOthers && number === 0)) continue;
      dropped.put(reference, bytes);
      return reference;
    }
  }

  #dropped(path: string) {
    return this.server && (path === this.graphPath || path.endsWith("/")) ? undefined : dropped.get(path);
  }

  #stored(path: string) {
    if (this.#seen.has(path)) return this.#seen.get(path)?.file;
    const keep = ({ stamp, file }: Omit<Seen, "isDropped">) => {
      const standIn = file ? undefined : this.#dropped(path);
      this.#seen.set(path, { stamp, file: file ?? standIn, isDropped: !!standIn });
      return file ?? standIn;
    };
    return this.server ? this.server.read(path).then(keep) : keep({});
  }
}
