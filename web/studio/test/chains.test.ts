import assert from "node:assert/strict";
import { test } from "node:test";
import { applyChanges, parseObject, valueAt, type Json } from "../src/document/json.js";
import { addChain } from "../src/document/recipes.js";

const parents: Record<string, string | undefined> = { a: "hips", b: "a", c: "b", twig: "a", ear: "hips" };
const lineage = (bone?: string): string[] => (bone === undefined ? [] : [bone, ...lineage(parents[bone])]);

function chainsAfter(chains: Json[], bone: string) {
  const nodes = { rest: { type: "rest" }, swing: { type: "dynamics", input: "rest", chains } };
  const graph = { nodes, output: "swing" };
  const { changes } = addChain(graph, bone, "cape", lineage, "swing");
  return valueAt(parseObject(applyChanges(JSON.stringify(graph), changes)), ["nodes", "swing", "chains"]);
}

test("a bone never gets two chains", () => {
  const tail = { bone: "a", end: "c", preset: "tail" };
  const cape = (bone: string) => ({ bone, branch: true, preset: "cape" });
  const plain = (chains: Json | undefined) => JSON.parse(JSON.stringify(chains)) as Json;
  for (const bone of ["a", "b", "c"])
    assert.deepEqual(plain(chainsAfter([tail], bone)), [{ ...tail, preset: "cape" }]);
  assert.deepEqual(plain(chainsAfter([tail], "twig")), [tail, cape("twig")]);
  assert.deepEqual(plain(chainsAfter([tail, { bone: "ear" }], "hips")), [cape("hips")]);
});
