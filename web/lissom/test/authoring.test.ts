import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { Character, LissomError, type Diagnostic } from "lissom";
import { exportGlb, graphSchema, LoadCache, loadGraph, makePack, modelPathOf } from "lissom/authoring";
import { parseGraph, starterGraph, type FileContent } from "lissom/authoring";
import type { Mesh } from "three";
import { dracoCorners, dracoTriangle } from "./draco.js";
import { readGlb } from "./gltf.js";
import { data, demoGraph, demoModel, failure, nativePack, needsData, scratch } from "./support.js";

const demoFiles = new Map<string, FileContent>([
  ["hero.json", readFileSync(demoGraph, "utf8")],
  ["hero.glb", readFileSync(demoModel)],
]);
const read = (path: string) => demoFiles.get(path);
const demoPack = readFileSync(nativePack(demoGraph));

const graphOf = (model: string, node: object = { type: "rest" }) =>
  JSON.stringify({ format: 1, model, nodes: { only: node }, output: "only" }, undefined, 1);

async function assertNativePack(model: string) {
  const path = join(scratch, "graph.json");
  writeFileSync(path, graphOf(model));
  assert(readFileSync(nativePack(path)).equals(makePack(await loadGraph(path))), model);
}

test("the demo's pack is the native one, from disk, from memory and from files that arrive late", async () => {
  assert(demoPack.equals(makePack(await loadGraph(demoGraph))));
  assert(demoPack.equals(makePack(await loadGraph("hero.json", { read }))));
  const [asked, named]: string[][] = [[], []];
  const late = await loadGraph("hero.json", {
    read: (path) => (asked.push(path), Promise.resolve(read(path))),
    file: (path) => named.push(path),
  });
  assert(demoPack.equals(makePack(late)));
  assert.deepEqual([asked, named], [[...demoFiles.keys()], [...demoFiles.keys()]]);
  assert.equal(await modelPathOf("hero.json", { read }), "hero.glb");
});

test("a graph's files are fetched from beside its URL", async (t) => {
  const server = createServer(({ url = "" }, response) => {
    const file = read(url.replace(/^\/a%20b\/|\?.*/g, ""));
    response.writeHead(file ? 200 : url.includes("broken") ? 500 : 404).end(file);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const folder = `http://127.0.0.1:${(server.address() as AddressInfo).port}/a b/`;
  assert(demoPack.equals(makePack(await loadGraph(`${folder}hero.json?version=2`))));
  await assert.rejects(
    loadGraph(`${folder}zero.json`),
    failure("not_found", /a b\/zero\.json: no such file/),
  );
  await assert.rejects(loadGraph(`${folder}broken.json`), failure("io", /answered 500/));
});

test("real models of each format give the native packs", needsData, async () => {
  const models = ["gltf/Fox_meshopt.glb", "gltf/MorphStressTest.gltf", "characters/Quaternius_Wolf.glb"];
  models.push("fbx/maya_kenney_character.fbx", "fbx/pab_run.fbx", "bvh/fair_jumping.bvh", "vrm/Godette.vrm");
  for (const model of models) await assertNativePack(join(data, model));
});

test("a damaged stream in an FBX file is refused", needsData, async () => {
  const bytes = readFileSync(join(data, "fbx/Platformer_Character.fbx"));
  // The array's name, then its type, length, encoding and packed size.
  const array = bytes.indexOf("Verticesd") + "Verticesd".length;
  assert.equal(bytes.readUInt32LE(array + 4), 1);
  bytes[array + 12 + bytes.readUInt32LE(array + 8) - 1] ^= 1;
  await assert.rejects(exportGlb("a.fbx", { read: () => bytes }), failure("bad_input", /^a\.fbx/));
});

test("Draco is decoded as it is natively, and refused when damaged", async () => {
  const path = join(scratch, "draco.gltf");
  writeFileSync(path, await dracoTriangle());
  await assertNativePack(path);
  const { scene } = await readGlb(await exportGlb(path));
  const { array } = (scene.getObjectByName("triangle") as Mesh).geometry.getAttribute("position");
  assert.deepEqual([...array].sort(), [...dracoCorners].sort());
  writeFileSync(path, await dracoTriangle(true));
  await assert.rejects(exportGlb(path), failure("bad_input", /draco.*is damaged/));
});

test("an error has its line, and every diagnostic", async () => {
  const heard: Diagnostic[] = [];
  const text = graphOf("hero.glb", { type: "clip", clip: "Rnu", looop: true });
  const error = await parseGraph(text, "typo.json", { read, report: (one) => heard.push(one) }).catch(
    (thrown: unknown) => thrown,
  );
  assert(error instanceof LissomError);
  assert.deepEqual(error.diagnostics, heard);
  const errors = heard.filter(({ severity }) => severity === "error").map(({ message }) => message);
  assert.equal(error.message, errors[0]);
  assert.match(errors.join("\n"), /^typo\.json:7: .*did you mean "Run"/m);
  assert.match(errors.join("\n"), /^typo\.json:8: .*did you mean "loop"/m);
});

test("what `read` throws comes out of the load, and the module carries on", async () => {
  const error = new Error("unplugged");
  const throwing = () => {
    throw error;
  };
  await assert.rejects(loadGraph("hero.json", { read: throwing }), error);
  await assert.rejects(loadGraph("hero.json", { read: () => Promise.reject(error) }), error);
  await assert.rejects(loadGraph(scratch), failure("io", /not a plain file/));
  assert(demoPack.equals(makePack(await loadGraph("hero.json", { read }))));
});

test("an edit reloads in place, through a cache", async () => {
  const options = { read, cache: await LoadCache.create() };
  const withRate = (rate: number) =>
    parseGraph(graphOf("hero.glb", { type: "clip", clip: "Idle", rate }), "edit.json", options);
  const hero = Character.create(await withRate(1));
  hero.tick(0.5);
  hero.reload(await withRate(1));
  assert.equal(hero.time("only"), 0.5);
  hero.reload(await withRate(2));
  const before = hero.time("only");
  hero.tick(0.25);
  assert.equal(hero.time("only"), before + 0.5);
});

test("a model alone gives a graph that runs, whose node types the schema has", async () => {
  const graph = await parseGraph(await starterGraph("hero.glb", { read }), "new.json", { read });
  const schema = JSON.stringify(JSON.parse(await graphSchema()));
  assert(graph.nodes.length > 1 && graph.nodes.every(({ type }) => schema.includes(`"${type}"`)));
});
