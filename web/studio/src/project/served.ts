// The page's side of `lissom view`. See docs/view.md.
import type { Bytes, StoredFile } from "./bytes";

interface Listing {
  graph: string;
  is_pack: boolean;
  model?: string;
  schema?: string;
  saved_graphs: string[];
  tolerance: number;
  allow_outside_files: boolean;
  files: Partial<Record<string, string>>;
  refused: Partial<Record<string, string>>;
}

export const noAnswer = "`lissom view` does not answer; has it been stopped?";

async function request(what: string, path: string, init?: RequestInit, allowed?: number) {
  const response = await fetch(`api/${what}?path=${encodeURIComponent(path)}`, init).catch(() => {
    throw new Error(noAnswer);
  });
  if (!response.ok && response.status !== allowed) throw new Error(await response.text());
  return response;
}

export class Server {
  /** As the server last gave it. */
  listing: Listing;

  /** Nothing if the page has some other host. */
  static async find(): Promise<Server | undefined> {
    if (!["127.0.0.1", "localhost", "[::1]"].includes(location.hostname)) return undefined;
    const first = await fetch("api/files");
    if (!first.ok || !first.headers.get("Content-Type")?.includes("json")) return undefined;
    return new Server((await first.json()) as Listing);
  }

  private constructor(listing: Listing) {
    this.listing = listing;
  }

  async look(): Promise<void> {
    this.listing = (await (await request("files", "")).json()) as Listing;
  }

  /** Asks for the file first, if the graph on disk does not name it. `stamp` is the listing's for it. */
  async read(path: string): Promise<{ stamp?: string; file?: StoredFile }> {
    if (this.listing.files[path] === undefined)
      this.listing = (await (await request("files", path, { method: "POST" })).json()) as Listing;
    const stamp = this.listing.files[path];
    const response = stamp ? await request("file", path, {}, 404) : undefined;
    if (!response?.ok) return { stamp };
    const bytes = new Uint8Array(await response.arrayBuffer());
    return { stamp, file: { bytes, version: response.headers.get("ETag") ?? "" } };
  }

  /** Gives the new version; or nothing, without writing, if the one on disk is not `version`. */
  async save(path: string, body: Bytes | string, version?: string): Promise<string | undefined> {
    const headers = version === undefined ? undefined : { "If-Match": version };
    const response = await request("graph", path, { method: "PUT", headers, body }, 412);
    return response.ok ? (response.headers.get("ETag") ?? "") : undefined;
  }

  async copy(path: string, bytes: Bytes): Promise<void> {
    await request("file", path, { method: "PUT", body: new Blob([bytes]) });
  }
}
