// Everything that the palette or a form can add is given to the real compiler.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Graph } from "lissom";
import { LoadCache, openGraph } from "lissom/authoring";
import { data, demoModel, needsData, root, scratch } from "../../lissom/test/support.js";
import type { Context } from "../src/document/context.js";
import { convert } from "../src/document/conversion.js";
import { changesOf, firstAt, firstNode, newKeysAt } from "../src/document/defaults.js";
import type { Start } from "../src/document/draft.js";
import {
  applyChanges,
  inline,
  listOf,
  objectOf,
  parseObject,
  valueAt,
  type Change,
  type JsonObject,
  type Path,
} from "../src/document/json.js";
import { settingAt } from "../src/document/places.js";
import { formOf, formsOf, kindOf, loadSchema, nodeSchemas, settingsSchema } from "../src/document/schema.js";
import { changesToRemove } from "../src/document/upkeep.js";
import { UNWIRED } from "../src/document/wiring.js";
import { bareCharacter } from "./clips.js";

loadSchema(readFileSync(join(root, "schema/graph.schema.json"), "utf8"));

const isFold = (form: Parameters<typeof kindOf>[0]) => ["list", "map", "object"].includes(kindOf(form));

/** Presses every button of the form that adds, converts or removes something. */
class Explorer {
  readonly failures: string[] = [];
  readonly loaded = new Set<string>();
  readonly #files = new Map<string, string>();
  readonly #cache: LoadCache;
  readonly #size: number;

  constructor(cache: LoadCache, size: number) {
    [this.#cache, this.#size] = [cache, size];
  }

  async load(json: JsonObject, what: string): Promise<Graph | undefined> {
    const read = (path: string) => this.#files.get(path) ?? readFileSync(path);
    const { graph, problems } = await openGraph(JSON.stringify(json), join(scratch, "graph.json"), {
      cache: this.#cache,
      read,
    });
    if (!graph)
      this.failures.push(`${what}: ${problems.find(({ severity }) => severity === "error")?.message ?? ""}`);
    return graph;
  }

  contextOf(json: JsonObject, graph: Graph): Context {
    return { json, graph, size: this.#size, node: "base" };
  }

  /** Runs `next` on the graph that the changes make, which must load. */
  async #after(
    { json }: Context,
    changes: Change[],
    what: string,
    next?: (context: Context) => Promise<void>,
  ) {
    const changed = parseObject(applyChanges(JSON.stringify(json), changes)) ?? {};
    const graph = await this.load(changed, what);
    if (graph) await next?.(this.contextOf(changed, graph));
    graph?.dispose();
  }

  async put(
    context: Context,
    path: Path,
    start: Start,
    next: (context: Context) => Promise<void>,
    more: Change[] = [],
  ) {
    const place =
      path.length === 2 && "value" in start && path[0] === "nodes"
        ? inline(objectOf(start.value).type)
        : settingAt(context.json, path).place;
    if ("reason" in start) return;
    if (start.file) this.#files.set(join(scratch, start.file.name), start.file.text);
    await this.#after(
      context,
      [...changesOf(context.json, path, start), ...more],
      `${place} = ${inline(start.value)}`,
      async (after) => {
        this.loaded.add(place);
        await next(after);
      },
    );
  }

  async explore(context: Context, path: Path, converts = true): Promise<void> {
    const { schema, place } = settingAt(context.json, path);
    const value = valueAt(context.json, path);
    const form = formOf(schema, value);
    const into = (at: Path) => (after: Context) => this.explore(after, at);
    // Parameters have a form of their own, with a test of its own.
    if (place === "parameters.*") return;
    for (const other of converts
      ? formsOf(schema).filter(
          (one) => inline({ ...one } as JsonObject) !== inline({ ...form } as JsonObject),
        )
      : []) {
      const start = convert(context, path, other);
      await this.put(
        context,
        path,
        "value" in start ? { ...start, value: start.value.value } : start,
        (after) => this.explore(after, path, false),
      );
    }
    // Nodes go by the canvas's own edit, and a file of clips cannot go while they are played.
    const isOwn = path[0] !== "animations" && (path[0] !== "nodes" || path.length > 2);
    const removal = converts && isOwn && isFold(form) && changesToRemove(context.json, path);
    if (removal) await this.#after(context, removal, `removing ${place}`);
    if (kindOf(form) === "map") {
      const { picked, fresh } = newKeysAt(context, path, form);
      const keys = new Set(
        [
          fresh ?? [],
          picked.slice(0, 1),
          picked.slice(picked.length >> 1).slice(0, 1),
          picked.slice(-1),
        ].flat(),
      );
      for (const [i, key] of [...keys].entries())
        await this.put(
          context,
          [...path, key],
          firstAt(context, [...path, key]),
          i === 0 ? into([...path, key]) : () => Promise.resolve(),
        );
    } else if (value === undefined) {
      if (isFold(form) || form.names === "graph")
        await this.put(context, path, firstAt(context, path), into(path));
    } else if (kindOf(form) === "list") {
      const count = listOf(value).length;
      await this.put(context, [...path, count], firstAt(context, [...path, count]), (after) =>
        this.put(after, [...path, count + 1], firstAt(after, [...path, count + 1]), () => Promise.resolve()),
      );
      await this.explore(context, [...path, 0]);
    } else if (kindOf(form) === "object") {
      for (const key of Object.keys(form.properties ?? {})) await this.explore(context, [...path, key]);
    }
  }
}

async function exploreAll(files: JsonObject, size: number) {
  const cache = await LoadCache.create();
  const explorer = new Explorer(cache, size);
  const json = {
    format: 1,
    ...files,
    nodes: { base: { type: "rest" }, [UNWIRED]: { type: "rest" } },
    output: "base",
  };
  const graph = await explorer.load(json, "the first graph");
  assert(graph, explorer.failures[0]);
  const context = explorer.contextOf(json, graph);
  const greyed: string[] = [];
  for (const type of nodeSchemas.keys()) {
    const start = firstNode(type, context);
    if ("reason" in start) greyed.push(type);
    await explorer.put(
      context,
      ["nodes", "new"],
      start,
      (after) => explorer.explore(after, ["nodes", "new"]),
      [[["output"], "new"]],
    );
  }
  for (const key of Object.keys(settingsSchema.properties ?? {})) await explorer.explore(context, [key]);
  graph.dispose();
  cache.dispose();
  assert.deepEqual([...new Set(explorer.failures)], []);
  return { greyed, loaded: explorer.loaded };
}

const usual = ["state_machine.transitions.*", "body_ik.effectors.*", "parameters.*"];

test("on the demo, every new thing loads", async () => {
  const clips = ["Idle", "Walk", "Run_Start", "Walk_Start", "Turn_Left_90", "Turn_Right_90"];
  const { greyed, loaded } = await exploreAll(
    { model: demoModel, animations: [join(root, "demo/moves.glb")], only_clips: clips },
    1.8,
  );
  assert.deepEqual(greyed, []);
  for (const place of [...usual, "montages.*", "montages.*.warps.*", "clips.*.events.*"])
    assert(loaded.has(place), place);
});

test("on a humanoid with no clips, every new thing loads, or says that it needs one", async () => {
  const { greyed, loaded } = await exploreAll({ model: bareCharacter() }, 1.8);
  assert.deepEqual(greyed, [
    "aim_offset",
    "blend_space",
    "clip",
    "clip_at",
    "distance_match",
    "motion_matching",
    "random",
    "turn_in_place",
  ]);
  for (const place of usual) assert(loaded.has(place), place);
});

for (const [file, size, impossible] of [
  ["Quaternius_Wolf.glb", 3, ["blink", "distance_match", "foot_placement", "turn_in_place"]],
  ["Fox.glb", 80, ["blink", "distance_match", "turn_in_place"]],
  [
    "kenney_character.glb",
    1,
    "blink body_ik distance_match foot_lock foot_placement gaze motion_matching orientation_warp stride_warp turn_in_place".split(
      " ",
    ),
  ],
] as const)
  test(`on ${file}, every new thing loads, or says why it cannot`, needsData, async () => {
    const { greyed } = await exploreAll({ model: join(data, "characters", file) }, size);
    assert.deepEqual(greyed, impossible);
  });
