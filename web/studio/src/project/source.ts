import type { FileOptions } from "lissom/authoring";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface StoredGraph {
  bytes: Bytes;
  /** Changes when the bytes do. */
  version: string;
}

/** Where a graph and its files come from, and where it is saved. */
export interface Source {
  readonly graphPath: string;
  readonly isPack: boolean;
  /** The model to write a first graph for, while there is none. */
  readonly modelPath?: string;
  readonly options: FileOptions;
  read(path: string): Bytes | undefined | Promise<Bytes | undefined>;
  readGraph(): Promise<StoredGraph | undefined>;
  /** Gives the new version; or nothing, without writing, if the stored one is not `version`. */
  save(bytes: Bytes, version: string | undefined): Promise<string | undefined>;
  /** The files that have changed since the last call. */
  changes(): Promise<string[]>;
}

export const fileNameOf = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;
export const stemOf = (path: string): string => fileNameOf(path).replace(/\.[^.]*$/, "");

export function download(name: string, content: Bytes | string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
  link.download = name;
  link.click();
  setTimeout(URL.revokeObjectURL.bind(URL, link.href), 60_000);
}
