import type { FileOptions } from "lissom/authoring";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface StoredGraph {
  text: string;
  /** Changes when the file does. */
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
  save(text: string, version: string | undefined): Promise<string | undefined>;
  /** The files that have changed since the last call. */
  changes(): Promise<string[]>;
}

export const fileNameOf = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;
export const stemOf = (path: string): string => fileNameOf(path).replace(/\.[^.]*$/, "");

/** The browser reads UTF-8, and UTF-16 with a byte-order mark. */
export function textOf(content: Blob): Promise<string> {
  const reader = new FileReader();
  return new Promise((resolve, reject) => {
    reader.onload = () => {
      resolve(reader.result as string);
    };
    reader.onerror = () => {
      reject(reader.error ?? new Error("the file cannot be read"));
    };
    reader.readAsText(content);
  });
}

export function download(name: string, content: Bytes | string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
  link.download = name;
  link.click();
  setTimeout(URL.revokeObjectURL.bind(URL, link.href), 60_000);
}
