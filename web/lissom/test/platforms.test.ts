// WebAssembly against the other platforms: see tests/platforms/replay.cpp.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Character, Graph } from "lissom";
import { failure, native, nativePack, root, scratch } from "./support.js";

const folder = join(root, "tests/data");
const scriptPath = join(folder, "every_node.script.json");
const pack = nativePack(join(folder, "every_node.json"));
const [lastFrame, snapshotFrame] = [240, 130];

// Loaded before the authoring module is imported, this one lives in the small module.
const smallGraph = await Graph.loadPack(pack);
const { loadGraph, makePack, Script } = await import("lissom/authoring");
const graph = await Graph.loadPack(pack);
const script = await Script.load(scriptPath, graph);
const create = (from: Graph) => Character.create(from, { applyRootMotion: !script.hasPath });

/** Each frame's hash. */
function play(character: Character, first: number, last: number) {
  return Array.from({ length: last - first + 1 }, (_, i) => {
    const frame = first + i;
    script.apply(character, (frame - 1) / 60, frame / 60);
    character.tick(frame === 0 ? 0 : 1 / 60);
    return character.hash();
  });
}

const hashes = play(create(graph), 0, lastFrame);

test("every kind of node gives the pinned hash", () => {
  const fold = (sum: bigint, hash: string) =>
    BigInt.asUintN(64, (sum ^ BigInt(`0x${hash}`)) * 0x100000001b3n);
  const pinned = readFileSync(join(root, "tests/platforms/hash.txt"), "utf8").trim();
  assert.equal(hashes.reduce(fold, 0xcbf29ce484222325n), BigInt(`0x${pinned}`));
});

test("its pack is the native one", async () => {
  assert(readFileSync(pack).equals(makePack(await loadGraph(join(folder, "every_node.json")))));
});

test("snapshots pass between WebAssembly and the native build", () => {
  const [theirs, ours] = [join(scratch, "native.snapshot"), join(scratch, "wasm.snapshot")];
  const character = create(graph);
  play(character, 0, snapshotFrame);
  writeFileSync(ours, character.save());
  native("replay", pack, scriptPath, "--save", theirs, "--resume", ours);

  const resumed = create(character.graph);
  resumed.restore(readFileSync(theirs));
  assert.deepEqual(play(resumed, snapshotFrame + 1, lastFrame), hashes.slice(snapshotFrame + 1));
});

test("the small module computes the same frames", () => {
  const [scripted, small] = [create(graph), create(smallGraph)];
  assert.throws(small.reload.bind(small, graph), failure("bad_argument", /different modules/));
  let compared = 0;
  for (let frame = 0; frame <= lastFrame; ++frame) {
    script.apply(scripted, (frame - 1) / 60, frame / 60);
    if (scripted.graph.fingerprint !== smallGraph.fingerprint) break;
    small.restore(scripted.save());
    for (const character of [scripted, small]) character.tick(frame === 0 ? 0 : 1 / 60);
    assert.equal(small.hash(), hashes[frame], `frame ${frame}`);
    ++compared;
  }
  assert(compared > snapshotFrame);
});
