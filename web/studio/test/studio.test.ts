// One browser and two visits for all of it, since starting WebGL in software takes seconds.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { dynamicsPresets, editorReady } from "lissom/authoring";
import { preview } from "vite";
import { withPage } from "../../lissom/test/browser.js";
import { dracoTriangle } from "../../lissom/test/draco.js";
import { data, demoGraph, demoModel, native, needsData, root, scratch } from "../../lissom/test/support.js";
import { parseObject, valueAt } from "../src/document/json.js";
import { User, viewing } from "./user.js";

interface Frame {
  hash: string;
  bones: Record<string, number[]>;
}

const [red, blue] = [0, 2];
const graph = join(scratch, "hero.json");
const original = readFileSync(demoGraph, "utf8");
const onDisk = () => readFileSync(graph, "utf8");

const run = (...words: string[]) =>
  native("lissom", "run", ...words)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Frame);

/** The stage must show the last frame of what `lissom run` makes of the recording, which is returned. */
async function replay(user: User, graphPath: string) {
  const script = await user.download("Script");
  const [, seconds, hash] = /--seconds (\S+)\n.* hash (\w+)/.exec(readFileSync(script, "utf8")) ?? [
    "",
    "",
    "",
  ];
  const frames = run(graphPath, "--script", script, "--seconds", seconds);
  assert.equal(frames.at(-1)?.hash, hash);
  assert.equal(await user.field("Hash").textContent(), hash);
  return frames;
}

async function playing(t: TestContext, user: User) {
  const { page } = user;
  const state = page.locator("[data-id=move] [aria-current=true]");

  await t.test("a parameter changes the state", async () => {
    assert.equal(await state.textContent(), "idle");
    await user.give(() => user.type("speed value", "4"));
    await user.step(5);
    assert.equal(await state.textContent(), "run");
    await page.getByText("idle → run").waitFor();
  });

  await t.test("the weapon switch plays in its slot, and its event is on the timeline", async () => {
    await user.give(() => user.click("switch_weapon"));
    await user.step(30);
    await page.locator("[data-id=arms]").getByText("switch_weapon").waitFor();
    await user.sees("listitem", "switch_weapon");
    await user.sees("listitem", "grab");
  });

  await t.test(
    "keys, dragging, wind and teleports replay natively, and scrubbing gives the same frames",
    async () => {
      const moving = () =>
        page.waitForFunction(
          (from) => document.querySelector("[aria-label=Hash]")?.textContent !== from,
          hash,
        );
      await user.give(() => user.type("Wind value", "6"));
      await user.give(() => user.click("Teleport"));
      let hash = await user.field("Hash").textContent();
      await user.field("Selected node").selectOption("hair");
      const head = await user.handle("sphere 1 center");
      await page.keyboard.press("Escape");
      await user.dragRight(head, 30, moving);
      hash = await user.field("Hash").textContent();
      await page.keyboard.down("KeyA");
      await moving();
      await page.keyboard.up("KeyA");
      await user.step(40);
      const frames = await replay(user, graph);
      assert.match(readFileSync(join(scratch, "hero.script.json"), "utf8"), /"teleport"[^]*"yaw": -?[1-9]/);
      for (const frame of [3, 59, 30, 0, 45]) {
        await user.field("Frame").fill(String(frame));
        assert.equal(await user.field("Hash").textContent(), frames[frame].hash);
      }
      await user.give(() => user.field("armed").click());
      await user.step(20);
      assert.equal((await replay(user, graph)).length, 67);
    },
  );
}

async function editing(t: TestContext, user: User) {
  const { page } = user;

  await t.test("a sphere's new size is saved, and nothing else changes", async () => {
    await user.field("Selected node").selectOption("hair");
    await page.getByTitle("sphere 1 center").click();
    const before = (await user.field("Hash").textContent()) ?? "";
    await user.type("radius", "0.25");
    await page.getByText(before).waitFor({ state: "detached" });
    await user.click("Save");
    await user.sees("status", /jsonsaved/);
    assert.equal(onDisk(), original.replace('"radius": 0.17', '"radius": 0.25'));
    await replay(user, graph);
  });

  await t.test("a handle sizes it, and undo takes that back", async () => {
    await user.dragRight(await user.handle("sphere 1 radius"), 20);
    assert(Number(await user.field("radius").inputValue()) > 0.3);
    await user.click("Undo");
    assert.equal(await user.field("radius").inputValue(), "0.25");
  });

  await t.test("an error on disk shows as text with its line, while the last good graph plays", async () => {
    writeFileSync(graph, original.replace('"Idle"', '"<img src=x>"'));
    const line = original.split("\n").findIndex((text) => text.includes('"Idle"')) + 1;
    await user.sees("alert", new RegExp(`hero.json:${line}: .*<img src=x>`));
    await user.give(() => user.click("Step"));
    writeFileSync(graph, original);
    await page.getByRole("alert").waitFor({ state: "detached" });
    assert.equal(await user.field("radius").inputValue(), "0.17");
  });

  await t.test("a recording that an edit breaks comes back with its undoing", async () => {
    const frames = async () => Number(await user.field("Frame").getAttribute("max"));
    const before = await frames();
    writeFileSync(graph, original.replace('"switch_weapon"', '"draw"'));
    await user.button("draw").waitFor();
    assert.equal(await frames(), 0);
    writeFileSync(graph, original);
    await user.sees("listitem", "switch_weapon");
    assert.equal(await frames(), before);
  });

  await t.test("a newer file and unsaved edits are both kept", async () => {
    await user.type("radius", "0.2");
    writeFileSync(graph, `// Newer.\n${original}`);
    await user.sees("alert", "changed on disk");
    const mine = original.replace('"radius": 0.17', '"radius": 0.2');
    await user.click("Load it");
    await user.sees("status", /jsonsaved/);
    await user.click("Undo");
    await page.getByRole("tab", { name: "Text" }).click();
    assert.equal(await user.field("The graph's text").inputValue(), mine);
    assert.equal(onDisk(), `// Newer.\n${original}`);
    await user.click("Redo");
  });

  await t.test("a layer's mask colours the mesh", async () => {
    await user.field("Selected node").selectOption("body");
    const upperBody = await user.stageShare(red, blue);
    await user.field("Selected node").selectOption("carry");
    const arm = await user.stageShare(red, blue);
    assert(arm > 0 && upperBody > 2 * arm, `${arm} and ${upperBody}`);
  });
}

async function dropping(t: TestContext, user: User) {
  const { page } = user;

  await t.test("a broken file is refused by name, and the demo then opens", async () => {
    await user.drop("broken.glb", readFileSync(demoModel).subarray(0, 5000));
    await user.sees("alert", "broken.glb");
    await user.click("Try the demo");
    await user.hasOpened("hero.json");
  });

  await t.test("a crowd of 1,000 is timed", async () => {
    await page.getByRole("tab", { name: "Crowd" }).click();
    await user.step(3);
    assert(Number(await page.locator(".crowd output").textContent()) > 0);
  });

  await t.test("a model that is compressed with Draco opens", async () => {
    await user.drop("draco.gltf", Buffer.from(await dracoTriangle()));
    await user.hasOpened("draco.json");
  });

  for (const file of ["characters/KayKit_Knight.glb", "vrm/Godette.vrm", "fbx/Platformer_Character.fbx"]) {
    await t.test(`${file} is drawn`, needsData, async () => {
      await user.open(join(data, file));
      await user.hasOpened(file.replace(/.*\/(.*)\..*/, "$1.json"));
      assert((await user.stageShare(red, blue)) > 0.001);
    });
  }

  await t.test("the wolf gets a tail that swings, without any JSON being typed", needsData, async () => {
    const wolf = join(scratch, "Quaternius_Wolf.glb");
    copyFileSync(join(data, "characters/Quaternius_Wolf.glb"), wolf);
    await user.drop(wolf);
    await user.click("Open it");
    await user.hasOpened("Quaternius_Wolf.json");
    await page.getByRole("tab", { name: "Bones" }).click();
    await user.click("Tail1");
    await user.click("hair");
    await user.click("Tail1");
    await user.click("tail");
    await user.settled();
    await user.until(() => user.field("stiffness").getAttribute("placeholder"), "2.2");
    await user.until(() => page.locator(".node[data-type=dynamics]").count(), 1);
    const saved = await user.download("Save");
    assert.equal(
      valueAt(parseObject(readFileSync(saved, "utf8")), ["nodes", "tail", "chains", 0, "bone"]),
      "Tail1",
    );
    const windy = join(scratch, "wind.json");
    writeFileSync(windy, '{ "steps": [{ "at": 0, "wind": [15, 0, 0] }] }');
    const tipX = (...words: string[]) =>
      run(saved, "--bones", "Tail8", ...words).at(-1)?.bones.Tail8[12] ?? NaN;
    assert(tipX("--script", windy) > tipX() + 0.02);
  });
}

test("the presets' values that the form shows are those that play", async () => {
  await editorReady();
  const [path, windy] = [join(scratch, "preset.json"), join(scratch, "gale.json")];
  writeFileSync(windy, '{ "steps": [{ "at": 0, "wind": [5, 0, 0] }] }');
  const hashOf = (settings: object) => {
    const chains = [{ bone: "hair_1", ...settings }];
    const nodes = { rest: { type: "rest" }, hair: { type: "dynamics", input: "rest", chains } };
    writeFileSync(path, JSON.stringify({ format: 1, model: demoModel, nodes, output: "hair" }));
    return run(path, "--script", windy, "--seconds", "0.2").at(-1)?.hash;
  };
  const written = ({ cone, twist, ...rest }: Partial<Record<string, number>>) =>
    (cone ?? twist) === undefined ? rest : { ...rest, angular: { cone, twist } };
  for (const [preset, { body, tip }] of Object.entries(dynamicsPresets())) {
    assert.equal(hashOf({ preset, ...written(body), tip: written(tip) }), hashOf({ preset }), preset);
    assert.notEqual(hashOf({ preset, stiffness: 9 }), hashOf({ preset }), preset);
  }
});

test("the studio", async (t) => {
  writeFileSync(graph, original);
  copyFileSync(demoModel, join(scratch, "hero.glb"));
  await withPage("about:blank", async (page) => {
    const user = new User(page);
    const hosts = new Set<string>();
    page.on("request", (request) => hosts.add(new URL(request.url()).hostname));
    page.on("dialog", (dialog) => void dialog.accept());

    await viewing(graph, async (url) => {
      await user.visit(url);
      await user.hasOpened("hero.json");
      await playing(t, user);
      await editing(t, user);
      await page.goto("about:blank");
    });

    const server = await preview({ root: join(root, "web/studio"), preview: { host: "127.0.0.1", port: 0 } });
    try {
      await user.visit(server.resolvedUrls?.local[0] ?? "");
      await dropping(t, user);
    } finally {
      await server.close();
    }
    assert.deepEqual([...hosts].filter(Boolean), ["127.0.0.1"]);
  });
});

test("a graph in UTF-16 opens with its accents, and is saved in UTF-8", async () => {
  const nodes = { tête: { type: "clip", clip: "Idle" } };
  const text = JSON.stringify({ format: 1, model: "hero.glb", only_clips: ["Idle"], nodes, output: "tête" });
  writeFileSync(graph, `\ufeff${text}`, "utf16le");
  copyFileSync(demoModel, join(scratch, "hero.glb"));
  await withPage("about:blank", (page) =>
    viewing(graph, async (url) => {
      const user = new User(page);
      await user.visit(url);
      await user.hasOpened("hero.json");
      const saved = page.waitForResponse((response) => response.request().method() === "PUT");
      await page.keyboard.press("Control+s");
      await saved;
      assert.equal(onDisk(), text);
      await page.goto("about:blank");
    }),
  );
});
