// Importing this lets the package read from the disk, and load Draco by itself.
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { LissomError } from "../error.js";
import { platform } from "../platform/current.js";
import { placeOfUrl, type Place } from "../platform/places.js";

const largestFile = 2 ** 30;

function read(path: string) {
  try {
    const status = statSync(path, { throwIfNoEntry: false });
    if (!status) return undefined;
    if (status.isDirectory() && path.endsWith("/")) return Buffer.from(readdirSync(path).join("\n"));
    // Opening a pipe or a device could wait for ever.
    if (!status.isFile()) throw new Error("it is not a plain file");
    if (status.size > largestFile) throw new Error(`it is over the limit of ${largestFile >> 20} MiB`);
    return readFileSync(path);
  } catch (cause) {
    throw new LissomError("io", `${path}: cannot read: ${(cause as Error).message}`, { cause });
  }
}

function leavesFolder(folder: string, path: string) {
  try {
    return !realpathSync(path).startsWith(join(realpathSync(folder || "."), sep));
  } catch {
    // It leads nowhere, and reading it will say why.
    return false;
  }
}

function locate(source: string | URL): Place {
  if (typeof source === "string" && !/^(https?|file):\/\//.test(source))
    return { path: source, read, leavesFolder };
  const url = new URL(source);
  return url.protocol === "file:" ? { path: fileURLToPath(url), read, leavesFolder } : placeOfUrl(url);
}

platform.locate = locate;
platform.loadDraco = async () => (await import("draco3d")).default.createDecoderModule({});
