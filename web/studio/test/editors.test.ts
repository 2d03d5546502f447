// The form and the dock's editors, in one browser.
import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { preview } from "vite";
import { withPage } from "../../lissom/test/browser.js";
import { demoModel, root, scratch } from "../../lissom/test/support.js";
import { listOf, parseObject, valueAt, type Json, type Path } from "../src/document/json.js";
import { Animator } from "./animator.js";
import { mainPath } from "./main-path.js";
import { viewing } from "./user.js";

const graph = {
  format: 1,
  model: "hero.glb",
  animations: ["takes.glb"],
  only_clips: ["Idle", "Walk", "Run", "Jump", "Attack", "Take_Walk"],
  parameters: { speed: { number: 0, quantity: "length" }, heights: { numbers: [1, 2] } },
  montages: { attack: { slot: "body", clip: "Attack" } },
  nodes: {
    idle: { type: "clip", clip: "Idle" },
    leap: { type: "clip", clip: "Jump" },
    gait: {
      type: "blend_space",
      x: "speed",
      samples: [
        { clip: "Walk", at: 1 },
        { clip: "Run", at: 4 },
      ],
    },
    move: {
      type: "state_machine",
      initial: "stand",
      states: { stand: "idle", go: "gait", air: "leap" },
      transitions: [
        { from: "stand", to: "go", when: "speed > 0.1" },
        { from: "go", to: "stand", when: "speed <= 0.1" },
      ],
    },
    action: { type: "slot", slot: "body", input: "move" },
  },
  output: "action",
};

/** Reads the graph from the Text tab, and goes back to the editor. */
async function textAt(user: Animator, ...path: Path): Promise<Json | undefined> {
  const tabs = user.page.getByRole("tablist", { name: "Graph or text" });
  const shown = (await tabs.getByRole("tab", { selected: true }).textContent()) ?? "";
  await user.settled();
  await tabs.getByRole("tab", { name: "Text", exact: true }).click();
  const text = await user.field("The graph's text").inputValue();
  await tabs.getByRole("tab", { name: shown, exact: true }).click();
  return valueAt(parseObject(text), path);
}

async function machine(t: TestContext, user: Animator) {
  await t.test("a transition from any state is dragged, given a condition and tried first", async () => {
    await user.field("Selected node").selectOption("move");
    await user.click("Open its editor");
    await user.connect("Any state", "air");
    await user.menu("Add a test", "speed");
    await user.menu("Comparison 2", "<");
    await user.press("Try transition 3 sooner");
    await user.press("Try transition 2 sooner");
    assert.deepEqual(await textAt(user, "nodes", "move", "transitions", 0), {
      from: "*",
      to: "air",
      when: "to_air and speed < 0.5",
    });
  });

  await t.test("a state keeps its pose in another form, and its transitions under another name", async () => {
    await user.click("State air");
    await user.menu("Form of pose", "as settings");
    await user.type("Name of the state", "go");
    await user.page.getByText("There is a state of that name already.").waitFor();
    await user.type("Name of the state", "flying");
    await user.button("1: * to flying").waitFor();
    assert.deepEqual(await textAt(user, "nodes", "move", "states", "flying"), { pose: "leap" });
  });

  await t.test("a deleted state takes its transitions along", async () => {
    await user.press("Delete the state");
    assert.deepEqual(await textAt(user, "nodes", "move"), {
      ...graph.nodes.move,
      states: { stand: "idle", go: "gait" },
    });
  });
}

async function space(t: TestContext, user: Animator) {
  await t.test("the canvas comes back from an editor with the view that it had", async () => {
    const tabs = user.page.getByRole("tablist", { name: "Graph or text" }).getByRole("tab");
    const zoom = () =>
      user.page.locator(".react-flow__viewport").evaluate((one) => new DOMMatrix(one.style.transform).a);
    const isZoomedOut = async () => (await zoom()) < 0.9;
    await tabs.first().click();
    await user.click("Zoom out");
    await user.until(isZoomedOut, true);
    await tabs.nth(1).click();
    await tabs.first().click();
    await user.until(isZoomedOut, true);
    await tabs.nth(1).click();
  });

  await t.test(
    "the blend space's background sets its parameter, and the machine shows the new state",
    async () => {
      await user.field("Selected node").selectOption("gait");
      const [[left, y], [right]] = [
        await user.placeIn(user.button("Sample Walk"), 0.5),
        await user.placeIn(user.button("Sample Run"), 0.5),
      ];
      await user.page.mouse.click((left + right) / 2, y + 40);
      await user.page.getByRole("img", { name: "Playing at 2.5" }).waitFor();
      await user.field("Selected node").selectOption("move");
      await user.button("State go").and(user.page.locator("[aria-current=true]")).waitFor();
    },
  );

  await t.test("with a second axis, a sample is dragged off the line", async () => {
    await user.field("Selected node").selectOption("gait");
    await user.page.getByRole("tab", { name: "2D" }).click();
    await user.dragBy(user.button("Sample Run"), 0, -30);
    const [x, y] = listOf(await textAt(user, "nodes", "gait", "samples", 1, "at"));
    assert(x === 4 && Number(y) > 0);
  });
}

async function timelines(t: TestContext, user: Animator) {
  await t.test("a lap is cut from a long take", async () => {
    await user.page.getByRole("tab", { name: "Clips", exact: true }).click();
    await user.press("Edit Take_Walk");
    await user.press("Cut a new clip");
    await user.lane("Take").locator("u").first().waitFor();
    await user.slide(user.button("the kept part at 0 to 4 s"), 2 / 11.8);
    await user.click("Find a loop");
    await user.button("Find a loop").and(user.page.locator("[aria-pressed=true]")).waitFor();
    const { range, ...rest } = (await textAt(user, "clips", "take_walk_cut")) as { range: number[] };
    assert.deepEqual(rest, { from: "Take_Walk", find_loop: true, center: true, in_place: true });
    assert(Math.abs(range[0] - 2) < 0.05 && Math.abs(range[1] - 6) < 0.05, String(range));
    // The take walks at one stride a second.
    await user.page
      .locator(".list li", { hasText: "take_walk_cut" })
      .getByText(/^(0\.9|1\.0)\d s$/)
      .waitFor();
  });

  await t.test("a contact that is dragged becomes a curve of the clip", async () => {
    await user.press("Edit Walk");
    await user.slide(user.page.getByTitle("The end of leftFoot").first(), -0.2);
    assert(listOf(await textAt(user, "clips", "Walk", "curves", "contact/leftFoot")).length >= 4);
  });

  await t.test("a montage gets a section, a warp and a curve, each of which is dragged", async () => {
    await user.field("Selected node").selectOption("Graph settings");
    await user.click("montages attack");
    await user.press("Edit attack");
    await user.seek(0.5, "0.50");
    await user.press("Add a section");
    await user.slide(user.page.getByTitle("The start of section"), 0.1);
    await user.press("Add a warp");
    await user.slide(user.button("warp_target at 0.25 to 0.75 s"), -0.1);
    await user.menu("Add a curve", "new: curve");
    await user.slide(user.button("Key 2"), 0.2);
    assert.deepEqual(await textAt(user, "montages", "attack"), {
      ...graph.montages.attack,
      sections: [
        { name: "start", at: 0 },
        { name: "section", at: 0.6 },
      ],
      warps: [{ at: 0.15, until: 0.65, target: "warp_target" }],
      curves: {
        curve: [
          [0, 0],
          [0.7, 1],
          [1, 0],
        ],
      },
    });
  });
}

async function form(t: TestContext, user: Animator) {
  await t.test("parameters in their long forms are edited and renamed", async () => {
    // The sidebar's controls have the same labels.
    await user.page.getByRole("tab", { name: "Clips", exact: true }).click();
    await user.field("Selected node").selectOption("Graph settings");
    await user.page.getByRole("button", { name: /^parameters/ }).click();
    await user.press("Add to heights");
    await user.type("heights[2]", "7");
    await user.type("First speed", "1.5");
    await user.type("Name of speed", "pace");
    assert.deepEqual(await textAt(user, "parameters", "heights"), { numbers: [1, 2, 7] });
    assert.deepEqual(await textAt(user, "parameters", "pace"), { number: 1.5, quantity: "length" });
    assert.equal(await textAt(user, "nodes", "gait", "x"), "pace");
  });

  await t.test("a new entry of animations is a file that is chosen", async () => {
    const choosing = user.page.waitForEvent("filechooser");
    await user.click("Add to animations");
    await (await choosing).setFiles(join(root, "demo/get_up.glb"));
    await user.page.getByRole("button", { name: /^animations.*get_up/ }).waitFor();
    await user.page.getByRole("progressbar").filter({ hasText: "Opening" }).waitFor({ state: "detached" });
  });
}

test("the editors", async (t) => {
  const path = join(scratch, "edited.json");
  writeFileSync(path, JSON.stringify(graph, null, 2));
  copyFileSync(demoModel, join(scratch, "hero.glb"));
  copyFileSync(join(root, "demo/takes.glb"), join(scratch, "takes.glb"));
  await withPage("about:blank", async (page) => {
    const user = new Animator(page);
    page.on("dialog", (dialog) => void dialog.accept());
    const server = await preview({ root: join(root, "web/studio"), preview: { host: "127.0.0.1", port: 0 } });
    try {
      await t.test("the main path needs only the mouse, and shows no error", () =>
        mainPath(user, server.resolvedUrls?.local[0] ?? ""),
      );
    } finally {
      await page.goto("about:blank");
      await server.close();
    }

    await viewing(path, async (url) => {
      await user.visit(url);
      await user.hasOpened("edited.json");
      const errors = await user.watchErrors();
      for (const part of [machine, space, timelines, form]) await part(t, user);
      assert.deepEqual(await errors(), []);

      await t.test("an error sits on its field", async () => {
        await user.field("Selected node").selectOption("gait");
        await user.type("x", "pase");
        await page
          .locator(".row[data-severity=error]:has([aria-label=x]) + .problem")
          .getByText(/"pase"/)
          .waitFor();
      });
      await page.goto("about:blank");
    });
  });
});
