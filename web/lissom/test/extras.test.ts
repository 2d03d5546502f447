// The nodes that the small module fetches on demand.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Character, Graph, start } from "lissom";
import { demoGraph, failure, nativePack, root, scratch } from "./support.js";

const [real, place] = [new URL(import.meta.resolve("lissom/extras.wasm")), join(scratch, "extras.wasm")];
const locked = nativePack(join(root, "examples/nodes/foot_lock.json"));
await start({ extras: place });

test("the file is under 75 KB gzipped", (t) => {
  const size = gzipSync(readFileSync(real)).length;
  t.diagnostic(`${size} bytes`);
  assert(size < 75_000);
});

test("a pack that uses none of them does not read the file", async () => {
  const character = Character.create(await Graph.loadPack(nativePack(demoGraph)));
  character.tick(0.1);
  assert(character.modelPose().every(Number.isFinite));
});

test("a missing file is named", async () => {
  await assert.rejects(Graph.loadPack(locked), failure("not_found", /extras\.wasm/));
});

test("a file from another build is refused", async () => {
  const bytes = readFileSync(real);
  const [{ module: build }] = WebAssembly.Module.imports(await WebAssembly.compile(bytes));
  writeFileSync(place, bytes.toString("latin1").replaceAll(build, "x".repeat(build.length)), "latin1");
  await assert.rejects(Graph.loadPack(locked), failure("unsupported", /not of the same build/));
});

test("packs that load at once wait for it, and report nothing", async () => {
  copyFileSync(real, place);
  const reports: unknown[] = [];
  const load = () => Graph.loadPack(locked, { report: (diagnostic) => reports.push(diagnostic) });
  for (const graph of await Promise.all([load(), load()])) {
    assert(graph.nodes.some((node) => node.type === "foot_lock"));
    Character.create(graph).tick(0.1);
  }
  assert.deepEqual(reports, []);
});
