// From a bare character and a few clip files to a saved graph, with the mouse alone.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { native, scratch } from "../../lissom/test/support.js";
import { listOf, objectOf, parseObject, valueAt } from "../src/document/json.js";
import type { Animator } from "./animator.js";
import { bareCharacter, clipFile } from "./clips.js";

async function buildMachine(user: Animator) {
  await user.add("state_machine", 0.3, 0.85);
  await user.drag(user.port("state_machine"), user.port("action", "input"));
  await user.doubleClick(user.card("state_machine").locator("header"));
  await user.menu("Add a state", "a blend space");
  await user.menu("Add a state", "Jump");
  await user.connect("blend_space", "jump");
  await user.menu("Test 1", "new trigger");
  await user.connect("jump", "blend_space");
  await user.button("2: jump to blend_space").waitFor();
}

async function fillBlendSpace(user: Animator) {
  await user.doubleClick(user.button("State blend_space"));
  await user.menu("Add a sample", "Walk");
  await user.menu("Add a sample", "Run");
  await user.dragBy(user.button("Sample Run"), -40);
}

async function makeMontage(user: Animator) {
  await user.page.getByRole("tab", { name: "Clips", exact: true }).click();
  await user.press("Edit Attack");
  await user.press("Make a montage");
  await user.seek(0.3, "0.30");
  await user.menu("Add an event", "an event");
  await user.slide(user.button("event at 0.3 s"), 0.1);
  await user.button("event at 0.4 s").waitFor();
}

interface Frame {
  events?: { name: string; detail?: string }[];
}

/** `url` is the static page. It is left open on the saved graph. */
export async function mainPath(user: Animator, url: string): Promise<void> {
  const { page } = user;
  await page.setViewportSize({ width: 1280, height: 720 });
  await user.visit(url);
  const errors = await user.watchErrors();
  await user.drop(bareCharacter());
  await user.hasOpened("bare.json");
  const clips = ["Idle", "Walk", "Run", "Jump", "Attack"].map(clipFile);
  await user.dropAll(Object.fromEntries(clips.map((path) => [basename(path), readFileSync(path)])));
  await page.getByRole("tab", { name: "Clips", exact: true }).click();
  await user.button("Edit Attack").waitFor();
  await user.settled();

  await buildMachine(user);
  await fillBlendSpace(user);
  await makeMontage(user);
  const saved = await user.download("Save");
  assert.deepEqual(await errors(), []);

  const graph = parseObject(readFileSync(saved, "utf8"));
  const samples = listOf(valueAt(graph, ["nodes", "blend_space", "samples"])).map(objectOf);
  // The demo's Walk covers 1.4 m in a second, and its Run 4 m.
  assert.deepEqual(samples.slice(0, 2), [
    { clip: "Idle", at: 0 },
    { clip: "Walk", at: 1.4 },
  ]);
  assert(samples[2].clip === "Run" && Number(samples[2].at) > 3 && Number(samples[2].at) < 4);

  const script = join(scratch, "main-path.json");
  writeFileSync(
    script,
    JSON.stringify({
      steps: [
        { at: 0.2, set: { jump: true } },
        { at: 2, play: "attack" },
      ],
    }),
  );
  const frames = native("lissom", "run", saved, "--script", script, "--seconds", "3").trim().split("\n");
  const events = frames.flatMap((line) => (JSON.parse(line) as Frame).events ?? []);
  assert.deepEqual(
    events
      .filter(({ name }) => name === "@state_entered" || name === "event")
      .map(({ name, detail }) => detail ?? name),
    ["blend_space", "jump", "blend_space", "event"],
  );
}
