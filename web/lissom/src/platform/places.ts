// Where files are, and reading them from a server.
import { LissomError } from "../error.js";

export type FileBytes = Uint8Array<ArrayBuffer>;

/** A file as the module names it, and how to read it and those that it refers to. */
export interface Place {
  path: string;
  /** Gives nothing for a file that is not there. */
  read: (path: string) => FileBytes | undefined | Promise<FileBytes | undefined>;
  /** Whether a symbolic link takes a path out of a folder. Only a disk has links. */
  leavesFolder?: (folder: string, path: string) => boolean;
}

export async function readPlace({ path, read }: Place): Promise<FileBytes> {
  const bytes = await read(path);
  if (bytes) return bytes;
  throw new LissomError("not_found", `${path}: no such file`);
}

async function download(url: URL, path: string): Promise<FileBytes | undefined> {
  try {
    const response = await fetch(url);
    if (response.status === 404) return undefined;
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    throw new LissomError("io", `${path}: cannot read: ${(cause as Error).message}`, { cause });
  }
}

function decodedPath(url: URL) {
  try {
    return decodeURIComponent(url.pathname);
  } catch {
    return url.pathname;
  }
}

/** The files that it refers to come from the same origin, whatever their names. */
export function placeOfUrl(url: URL): Place {
  const hasFolders = url.pathname.startsWith("/");
  const first = hasFolders ? decodedPath(url) : url.protocol;
  return {
    path: first,
    read(path) {
      if (path === first) return download(url, path);
      if (!hasFolders) return undefined;
      const other = new URL("/", url);
      other.pathname = path.split("/").map(encodeURIComponent).join("/");
      return download(other, path);
    },
  };
}
