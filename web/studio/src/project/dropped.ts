// The files that have been dropped on the page or chosen in it. They add up, and are matched by name alone.
import demoModel from "../../../../demo/hero.glb?url";
import demoGraph from "../../../../demo/hero.json?raw";
import { bytesOf, type Bytes, type StoredFile } from "./bytes";
import { fileNameOf } from "./paths";

export const keyOf = (path: string): string => fileNameOf(path).toLowerCase();

class Dropped {
  readonly #files = new Map<string, StoredFile & { name: string }>();
  #count = 0;
  /** The last JSON Schema among them, which may describe a game's own nodes. */
  schema: string | undefined;

  get names(): string[] {
    return [...this.#files.values()].map(({ name }) => name);
  }

  /** Any folder holds them all. */
  get(path: string): StoredFile | undefined {
    if (!path.endsWith("/")) return this.#files.get(keyOf(path));
    const version = this.names.join("\n");
    return { bytes: bytesOf(version), version };
  }

  /** Gives its version. */
  put(path: string, bytes: Bytes): string {
    const version = `dropped ${++this.#count}`;
    this.#files.set(keyOf(path), { name: fileNameOf(path), bytes, version });
    return version;
  }

  forget(path: string): void {
    this.#files.delete(keyOf(path));
  }
}

export const dropped = new Dropped();

async function filesBelow(entry: FileSystemEntry): Promise<File[]> {
  if (entry.name.startsWith(".")) return [];
  const file = entry as FileSystemFileEntry;
  if (entry.isFile) return [await new Promise<File>(file.file.bind(file))];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  for (;;) {
    // A reader gives a long folder in parts.
    const part = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
    if (part.length === 0) return files;
    for (const child of part) files.push(...(await filesBelow(child)));
  }
}

/** With all that is in dropped folders. Call it during the event, after which the browser forgets the drop. */
export async function filesOf({ items }: DataTransfer): Promise<File[]> {
  const lists = Array.from(items, (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesBelow(entry) : Promise.resolve(file ? [file] : []);
  });
  return (await Promise.all(lists)).flat();
}

export async function demoFiles(): Promise<File[]> {
  const model = await (await fetch(demoModel)).blob();
  return [new File([demoGraph], "hero.json"), new File([model], "hero.glb")];
}
