// The node editor, in one visit. The model is a bare skeleton, since drawing a mesh in software is slow.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { withPage } from "../../lissom/test/browser.js";
import { native, root, scratch } from "../../lissom/test/support.js";
import { commentsOf, Dice, linksIn, plainGraph } from "./random.js";
import { viewing } from "./user.js";
import { Wirer } from "./wirer.js";

const [graph, part] = [join(scratch, "wired.json"), join(scratch, "part.json")];
const read = (path: string) => readFileSync(path, "utf8");

const take = `HIERARCHY
ROOT hips { OFFSET 0 100 0 CHANNELS 3 Zrotation Xrotation Yrotation
  JOINT head { OFFSET 0 60 0 CHANNELS 3 Zrotation Xrotation Yrotation End Site { OFFSET 0 20 0 } } }
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0
10 0 0 0 20 0
`;

const graphOf = (nodes: string, output: string) => `// Above it all.
{ "$schema": "game.schema.json",
  "format": 1, "model": "take.bvh", "clips": { "Sway": { "from": "#0" } },
  "parameters": { "pace": 1 /* Unitless. */ },
  "nodes": { // The nodes.
    ${nodes}
  },
  "output": "${output}" // The end.
}
`;
const idle = `"idle": { "type": "clip", "clip": "Sway", "rate": "2 * pace" }`;

async function load(user: Wirer, text: string) {
  writeFileSync(graph, text);
  const names = [...Object.keys(plainGraph(text).nodes), "(output)"];
  await user.until(() => user.cards(), names.sort());
  await user.settled();
  await user.click("Show the whole graph");
}

async function save(user: Wirer) {
  await user.page.keyboard.press("Control+s");
  await user.sees("status", /jsonsaved/);
  await user.settled();
}

async function isQuiet(user: Wirer) {
  await user.settled();
  assert.equal(await user.page.locator(".notice.error, [data-trouble=error]").count(), 0);
}

async function wiring(t: TestContext, user: Wirer) {
  const { page } = user;
  const hasLinks = async (...links: string[]) => {
    await user.until(() => user.links(), links.sort());
    await isQuiet(user);
  };

  await t.test("a graph is wired with the mouse, and loads at every step", async () => {
    await page.getByRole("tab", { name: "Clips" }).click();
    await user.drag(
      page.getByRole("list", { name: "Clips" }).getByTitle("Sway", { exact: true }),
      await user.spot(0.1, 0.3),
    );
    await user.card("sway").waitFor();
    await user.click("Maximise");
    await user.click("Zoom out");
    await user.drag(user.port("sway"), await user.spot(0.5, 0.8));
    await user.choose("blend");
    await hasLinks("idle → Output: pose", "sway → blend: a");
    await save(user);
    native("lissom", "check", graph);
    await user.drag(user.port("idle"), user.port("blend", "b"));
    await user.drag(user.port("blend"), user.card("(output)"));
    await hasLinks("blend → Output: pose", "sway → blend: a", "idle → blend: b");
    await user.click("Tidy up");
    await user.command("blend", "Add a node after it");
    await user.choose("inertial");
    await user.click("Tidy up");
    await user.drag(user.port("inertial"), user.port("blend", "a"));
    await page.getByText("A node cannot feed what feeds it.").waitFor();
    await user.drag(user.port("blend", "a"), await user.spot(0.2, 0.8));
    await user.choose("Remove the link");
    await hasLinks("inertial → Output: pose", "blend → inertial: input", "idle → blend: b");
  });

  await t.test("several nodes are selected, copied, pasted and deleted", async () => {
    await user.drag(await user.spot(0.01, 0.05), await user.spot(0.99, 0.9));
    await page.keyboard.press("Control+c");
    await page.mouse.move(...(await user.spot(0.1, 0.75)));
    await page.keyboard.press("Control+v");
    const first = ["inertial → Output: pose", "blend → inertial: input", "idle → blend: b"];
    await hasLinks(...first, "blend_2 → inertial_2: input", "idle_2 → blend_2: b");
    await user.click("Delete");
    await hasLinks(...first);
    // The middle of a link's box is on the link.
    await page.locator('[data-link="idle → blend: b"] .reach').click({ force: true });
    await page.locator(".link[data-selected=true] .cut").click();
    await hasLinks(...first.slice(0, 2));
    await user.click("Undo");
    await hasLinks(...first);
    await user.command("inertial", "Delete");
    await hasLinks("blend → Output: pose", "idle → blend: b");
  });

  await t.test("a card's place and its new name are saved", async () => {
    await user.command("idle", "Rename");
    await user.field("The node's name").fill("still");
    await page.keyboard.press("Enter");
    await hasLinks("blend → Output: pose", "still → blend: b");
    await save(user);
    const heightOf = () => Number(/"still": \[-?\d+, (-?\d+)\]/.exec(read(graph))?.[1]);
    const before = heightOf();
    await user.drag(user.card("still"), await user.spot(0.2, 0.9));
    await user.sees("status", "not saved");
    await save(user);
    assert(heightOf() > before + 50);
  });
}

async function otherFiles(t: TestContext, user: Wirer) {
  const { page } = user;

  await t.test("a graph that does not load is drawn, with each error on its card", async () => {
    await load(
      user,
      graphOf(`${idle}, "mix": { "type": "blend", "a": "idle", "b": "gone", "weight": 0 }`, "mix"),
    );
    await user
      .card("mix")
      .getByRole("note")
      .filter({ hasText: /^b: .*gone/ })
      .waitFor({ state: "attached" });
    assert.equal(await user.port("mix", "b").getAttribute("data-state"), "error");
    await user.drag(user.port("idle"), user.card("mix"));
    await page.locator("[data-trouble]").waitFor({ state: "detached" });
    await save(user);
  });

  await t.test("a linked graph is edited in place, and follows a parameter's new name", async () => {
    const nodes = `"given": { "type": "input", "name": "body" },
      "own": { "type": "clip", "clip": "Sway", "rate": "pace" }`;
    writeFileSync(part, `{ "format": 1, "nodes": { ${nodes} }, "output": "own" }`);
    await load(user, graphOf(`${idle}, "style": { "type": "linked", "graph": "part.json" }`, "style"));
    await user.drag(user.port("idle"), user.port("style", "body"));
    await user.card("style").locator("header").dblclick();
    await user.drag(user.port("given"), user.card("(output)"));
    await page.locator(".node[data-name=given][data-live=true]").waitFor();
    await user.click("wired.json");
    await user.card("style").waitFor();
    await save(user);
    assert.equal(plainGraph(read(part)).output, "given");
    assert.deepEqual(plainGraph(read(graph)).nodes.style.inputs, { body: "idle" });

    await user.field("Selected node").selectOption("Graph settings");
    await page.getByRole("button", { name: /^parameters/ }).click();
    await user.type("Name of pace", "tempo");
    await isQuiet(user);
    await save(user);
    assert.equal(plainGraph(read(part)).nodes.own.rate, "tempo");
    await user.click("Undo");
    await save(user);
    assert.equal(plainGraph(read(part)).nodes.own.rate, "pace");
  });

  await t.test("a game's own node gets its ports from the schema that the graph names", async () => {
    const nodes = `${idle}, "odd": { "type": "wobble", "input": "idle" }`;
    await load(user, graphOf(nodes, "odd"));
    await page.locator(".node[data-name=odd][data-live=true]").waitFor();
    await user.add("wobble", 0.3, 0.8);
    await user.port("wobble", "input").waitFor();
    await isQuiet(user);
    await save(user);
  });
}

async function randomEdits(user: Wirer) {
  const dice = new Dice(7);
  const start = graphOf(
    `${idle}, // The first.\n"mix": { "type": "multi_blend", "poses": [{ "pose": "idle" }] }`,
    "mix",
  );
  await load(user, start);
  const anyNode = async () => dice.pick((await user.cards()).filter((name) => name !== "(output)"));
  const actions = [
    () => user.add(dice.pick(["Sway", "blend", "inertial"]), 0.02, 0.1),
    async () =>
      user.drag(user.port(await anyNode()), user.card(dice.pick(await user.cards())).locator("header")),
    async () => user.command(await anyNode(), "Duplicate"),
    async () => ((await user.cards()).length > 3 ? user.command(await anyNode(), "Delete") : undefined),
  ];
  const commentsIn = (text: string) => commentsOf(text).map(({ token }) => token);
  const saved = async () => {
    await save(user);
    await isQuiet(user);
    const text = read(graph);
    const names = Object.keys(plainGraph(text).nodes).filter((name) => name !== "unwired");
    await user.until(() => user.cards(), [...names, "(output)"].sort());
    await user.until(() => user.links(), linksIn(plainGraph(text)));
    assert.deepEqual(commentsIn(text), commentsIn(start));
    return text;
  };
  for (let step = 0; step < 8; ++step) {
    await user.click("Tidy up");
    const before = await saved();
    await dice.pick(actions)();
    const after = await saved();
    if (after === before || dice.below(3) > 0) continue;
    await user.click("Undo");
    assert.equal(await saved(), before);
    await user.click("Redo");
    assert.equal(await saved(), after);
  }
}

async function undoInText(user: Wirer) {
  await user.page.getByRole("tab", { name: "Text" }).click();
  const area = user.field("The graph's text");
  assert.equal(await area.inputValue(), read(graph));
  await area.press("Control+Home");
  for (const key of ["ArrowRight", "ArrowRight", "x", "Control+z"]) await area.press(key);
  await user.until(() => area.inputValue(), read(graph));
  await user.until(() => area.evaluate((element: HTMLTextAreaElement) => element.selectionStart), 2);
}

test("the canvas", async (t) => {
  writeFileSync(join(scratch, "take.bvh"), take);
  const schema = read(join(root, "schema/graph.schema.json")).replaceAll(
    /"const": ?"mirror"/g,
    '"const": "wobble"',
  );
  writeFileSync(join(scratch, "game.schema.json"), schema);
  writeFileSync(graph, graphOf(idle, "idle"));
  await withPage("about:blank", (page) =>
    viewing(graph, async (url) => {
      const user = new Wirer(page);
      page.on("dialog", (dialog) => void dialog.accept());
      await page.setViewportSize({ width: 1100, height: 620 });
      await user.visit(url);
      await user.hasOpened("wired.json");
      await wiring(t, user);
      await otherFiles(t, user);
      await t.test("random edits, undos and saves keep the file and the canvas alike", () =>
        randomEdits(user),
      );
      await t.test("undo in the text leaves the caret at the change", () => undoInText(user));
      await page.goto("about:blank");
    }),
  );
});
