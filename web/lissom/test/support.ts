import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { LissomError, type ErrorCode } from "lissom";

export const root = fileURLToPath(new URL("../../../..", import.meta.url));
export const demoGraph = join(root, "demo/hero.json");
export const demoModel = join(root, "demo/hero.glb");

/** Real models, which are not part of the project. */
export const data = join(root, "../shared/data");
export const needsData = { skip: !existsSync(data) && `there is no ${data}` };

/** A folder that lasts until the process ends. */
export const scratch = mkdtempSync(join(tmpdir(), "lissom-"));
process.on("exit", () => {
  rmSync(scratch, { recursive: true, force: true });
});

/** Runs a program of the native build, and returns what it printed. */
export const native = (program: string, ...words: string[]) =>
  execFileSync(join(root, "build/release/bin", program), words, {
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 1 << 28,
  });

let packs = 0;

/** Returns the pack's path. */
export function nativePack(graph: string) {
  const path = join(scratch, `${++packs}.lissom`);
  native("lissom", "pack", graph, "-o", path);
  return path;
}

/** For assert.throws and assert.rejects. */
export const failure = (code: ErrorCode, message: RegExp) => (error: unknown) => {
  assert(error instanceof LissomError, String(error));
  assert.match(error.message, message);
  assert.equal(error.code, code);
  return true;
};

export function assertNear(found: ArrayLike<number>, wanted: ArrayLike<number>, within: number, what = "") {
  assert.equal(found.length, wanted.length);
  for (let i = 0; i < wanted.length; ++i)
    assert(Math.abs(found[i] - wanted[i]) <= within, `${what}[${i}] is ${found[i]}, not ${wanted[i]}`);
}
