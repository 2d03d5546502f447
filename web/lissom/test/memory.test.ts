// Running out of memory, in a module that may grow only to 32 MiB.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { Graph, LissomError, Pose } from "lissom";
import { exportGlb, loadGraph, makePack } from "lissom/authoring";
import { demoGraph, demoModel } from "./support.js";

setFlagsFromString("--wasm-max-mem-pages=512");

const isOutOfMemory = (error: unknown) => error instanceof LissomError && error.code === "out_of_memory";
const graph = await loadGraph(demoGraph);
const pack = makePack(graph);

/** Takes all the memory that is free, in small parts. */
function fill(): Pose[] {
  const poses: Pose[] = [];
  assert.throws(() => {
    for (;;) poses.push(Pose.create(graph.skeleton));
  }, isOutOfMemory);
  return poses;
}

function release(poses: Pose[]) {
  for (const pose of poses) pose.dispose();
  return poses.length;
}

const loads = {
  "a graph": async () => {
    (await loadGraph(demoGraph)).dispose();
  },
  "a model": () => exportGlb(demoModel),
  "a pack": async () => {
    (await Graph.loadPack(pack)).dispose();
  },
};

for (const [name, load] of Object.entries(loads)) {
  test(`loading ${name} frees what it took, wherever the memory runs out`, async (t) => {
    // The first time grows the table of handles.
    release(fill());
    const poses = fill();
    const room = poses.length;
    let failures = 0;
    for (;;) {
      assert(poses.length > 0, "it never loads");
      release(poses.splice(-Math.ceil((room - poses.length + 40) / 5)));
      try {
        await load();
        break;
      } catch (error) {
        assert(isOutOfMemory(error), String(error));
        ++failures;
      }
    }
    release(poses);
    const left = release(fill());
    t.diagnostic(`${failures} failures; room for ${room} poses before, and ${left} after`);
    assert(failures >= 3);
    // A pose takes about 2 KB. The last error's message stays, and may split a free block.
    assert(left >= room - 2, `${room - left} poses' worth is lost`);
  });
}
