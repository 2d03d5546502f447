import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { demoGraph } from "../../lissom/test/support.js";
import {
  applyChanges,
  isObject,
  linesOf,
  moveItem,
  parseObject,
  renameKey,
  valueAt,
  type Change,
  type Json,
  type Path,
} from "../src/document/json.js";

const cases: [string, string, Change, string][] = [
  ["replaces a value alone", '{ "a" :1 /* m */ }', [["a"], [1, 2]], '{ "a" :[1, 2] /* m */ }'],
  ["adds to a line", '{ "a": 1 }', [["b"], { c: true }], '{ "a": 1, "b": { "c": true } }'],
  ["makes what a path lacks", "{}", [["a", 0, "b"], 1], '{ "a": [{ "b": 1 }] }'],
  ["leaves a comment on its line", '{\n\t"a": 1 // m\n}', [["b"], 2], '{\n\t"a": 1, // m\n\t"b": 2\n}'],
  ["keeps trailing commas and CRLF", '{\r\n  "a": 1,\r\n}', [["b"], 2], '{\r\n  "a": 1,\r\n  "b": 2,\r\n}'],
  ["removes the first", '{ "a": 1, "b": 2 }', [["a"]], '{ "b": 2 }'],
  ["removes the last", '{ "a": 1, "b": 2 }', [["b"]], '{ "a": 1 }'],
  [
    "removes a line but no comment",
    '{\n  "a": 1, // m\n  // n\n  "b": 2\n}',
    [["b"]],
    '{\n  "a": 1 // m\n  // n\n}',
  ],
  ["keeps the comments in a vector", '{ "a": [1, /* up */ 2] }', [["a"], [1, 3]], '{ "a": [1, /* up */ 3] }'],
  ["keeps comments when the form changes", '{ "a": [1 // m\n] }', [["a"], "b"], '{ "a": // m\n"b" }'],
  [
    "leaves each comment with its item when a list is set without one",
    '{ "a": [\n  1,\n  2, // two\n  3 // three\n] }',
    [["a"], [2, 3]],
    '{ "a": [\n  2, // two\n  3 // three\n] }',
  ],
  ["renames in place", '{ "a" /* m */ : 1, "b": 2 }', renameKey(["a"], "c"), '{ "c" /* m */ : 1, "b": 2 }'],
  [
    "moves an item with its comments",
    '{ "a": [\n  // above\n  1, // one\n  2\n] }',
    moveItem(["a", 0], 1),
    '{ "a": [\n  2,\n  // above\n  1 // one\n] }',
  ],
  ["ends a moved comment's line", '{ "a": [1, // m\n2] }', moveItem(["a", 1], 0), '{ "a": [2,\n1 // m\n] }'],
  ["quotes names", "{}", [['"\n'], "\\"], '{ "\\"\\n": "\\\\" }'],
];

for (const [name, before, change, after] of cases)
  test(`an edit ${name}`, () => {
    assert.equal(applyChanges(before, [change]), after);
  });

function pathsIn(value: Json | undefined, path: Path = []): Path[] {
  const parts = Array.isArray(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : [];
  return parts.flatMap(([key, part]) => [[...path, key], ...pathsIn(part, [...path, key])]);
}

test("removing or adding to any value of the demo changes that alone, and keeps the comments around it", () => {
  const text = readFileSync(demoGraph, "utf8");
  const check = (change: Change, expect: (parent: Json | undefined, key: string | number) => void) => {
    const [edited, expected] = [applyChanges(text, [change]), parseObject(text)];
    expect(valueAt(expected, change[0].slice(0, -1)), change[0].at(-1) ?? "");
    assert.deepEqual(parseObject(edited), expected, change[0].join());
    const [from, to] = linesOf(text, change[0]) ?? [0, 0];
    const outside = text
      .split("\n")
      .toSpliced(from, to - from)
      .join("\n");
    assert.deepEqual(edited.match(/\/\/.*/g), outside.match(/\/\/.*/g));
  };
  const graph = parseObject(text);
  for (const path of pathsIn(graph)) {
    check([path], (parent, key) =>
      Array.isArray(parent) ? parent.splice(Number(key), 1) : Reflect.deleteProperty(parent as object, key),
    );
    const value = valueAt(graph, path);
    if (typeof value === "object")
      check([[...path, Array.isArray(value) ? value.length : "new"], 7], (parent, key) =>
        Reflect.set(parent as object, key, 7),
      );
  }
});
