// The files that `lissom view` serves. See docs/view.md.
import { fileNameOf, textOf, type Bytes, type Source } from "./source";

interface Listing {
  graph: string;
  is_pack: boolean;
  model?: string;
  tolerance: number;
  allow_outside_files: boolean;
  files: Record<string, string>;
}

async function checked(request: Promise<Response>, allowed?: number) {
  const response = await request.catch(() => {
    throw new Error("`lissom view` does not answer; has it been stopped?");
  });
  if (!response.ok && response.status !== allowed) throw new Error(await response.text());
  return response;
}

/** Nothing if the page has some other host. */
export async function servedSource(): Promise<Source | undefined> {
  if (!["127.0.0.1", "localhost"].includes(location.hostname)) return undefined;
  const first = await fetch("api/files");
  if (!first.ok || !first.headers.get("Content-Type")?.includes("json")) return undefined;
  let listing = (await first.json()) as Listing;
  const contents = new Map<string, Bytes>();
  const get = async (path: string) => {
    const response = await checked(fetch(`api/file?path=${encodeURIComponent(path)}`));
    return {
      bytes: new Uint8Array(await response.arrayBuffer()),
      version: response.headers.get("ETag") ?? "",
    };
  };
  const fetchOnce = async (path: string) => contents.set(path, (await get(path)).bytes).get(path);
  const namesIn = (folder: string) => {
    const paths = Object.keys(listing.files).filter((path) => path === folder + fileNameOf(path));
    return new TextEncoder().encode(paths.map(fileNameOf).join("\n"));
  };
  return {
    graphPath: listing.graph,
    isPack: listing.is_pack,
    modelPath: listing.model,
    options: { tolerance: listing.tolerance, allowOutsideFiles: listing.allow_outside_files },
    read(path) {
      if (path.endsWith("/")) return namesIn(path === "./" ? "" : path);
      return contents.get(path) ?? (path in listing.files ? fetchOnce(path) : undefined);
    },
    async readGraph() {
      if (!(listing.graph in listing.files)) return undefined;
      const { bytes, version } = await get(listing.graph);
      return { text: listing.is_pack ? "" : await textOf(new Blob([bytes])), version };
    },
    async save(body, version) {
      const headers = version === undefined ? undefined : { "If-Match": version };
      const response = await checked(fetch("api/graph", { method: "PUT", headers, body }), 412);
      return response.ok ? (response.headers.get("ETag") ?? "") : undefined;
    },
    async changes() {
      const before = listing.files;
      listing = (await (await checked(fetch("api/files"))).json()) as Listing;
      const changed = Object.keys({ ...before, ...listing.files }).filter(
        (path) => before[path] !== listing.files[path],
      );
      for (const path of changed) contents.delete(path);
      return changed;
    },
  };
}
