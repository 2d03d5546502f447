// The stage, the timeline and the controls. One visit serves all: each part writes another graph over the file.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { withPage } from "../../lissom/test/browser.js";
import { data, native, needsData, root, scratch } from "../../lissom/test/support.js";
import { parseObject, valueAt } from "../src/document/json.js";
import { User, viewing } from "./user.js";

interface Frame {
  hash: string;
  transform: number[];
  bones: Record<string, number[]>;
  curves: Record<string, number>;
}

const graph = join(scratch, "stage.json");
const demo = (name: string) => readFileSync(join(root, "demo", name), "utf8");
const idle = { type: "clip", clip: "Idle" };
const graphOf = (rest: object) =>
  JSON.stringify({ format: 1, model: "hero.glb", only_clips: ["Idle"], ...rest });

const placeOf = ({ transform }: Frame) => transform.slice(12, 15);
/** A bone's origin in the world. */
const jointOf = ({ transform: m, bones }: Frame, bone: string) =>
  [0, 1, 2].map((row) => [0, 1, 2, 3].reduce((sum, i) => sum + m[4 * i + row] * bones[bone][12 + i], 0));
const distance = (a: number[], b: number[]) => Math.hypot(...a.map((part, i) => part - b[i]));

class Driver extends User {
  frame = async () => Number(await this.field("Frame").inputValue());
  lastFrame = async () => Number(await this.field("Frame").getAttribute("max"));
  hash = () => this.field("Hash").textContent();

  /** Opens a graph that has a node of that name, at the origin and with a new recording. */
  async load(text: string, node: string) {
    writeFileSync(graph, text);
    await this.page.reload();
    await this.field("Selected node").selectOption(node);
    await this.hasOpened("stage.json");
    await this.field("Selected node").selectOption("Graph settings");
  }

  async goOn(frames: number) {
    const to = (await this.frame()) + frames;
    await this.step(frames);
    await this.until(this.frame, to);
  }

  async goTo(frame: number) {
    await this.field("Frame").fill(String(frame));
    await this.until(this.frame, frame);
  }

  /**
   * Plays just so many frames with a key held or the gamepad's left stick tilted, and one more as it is let go. It
   * all happens between two of the page's own frames, so no clock has a part in it.
   */
  async drive(control: string | [right: number, down: number], frames: number) {
    const to = (await this.frame()) + frames + 1;
    await this.page.evaluate(
      async ([held, count]) => {
        const press = async (isDown: boolean, steps: number) => {
          if (typeof held === "string") {
            dispatchEvent(new KeyboardEvent(isDown ? "keydown" : "keyup", { code: held }));
          } else {
            const pad = { connected: true, mapping: "standard", axes: [...held, 0, 0], buttons: [] };
            navigator.getGamepads = () => (isDown ? [pad as unknown as Gamepad] : []);
            dispatchEvent(new Event(isDown ? "gamepadconnected" : "gamepaddisconnected"));
          }
          for (let i = 0; i < steps; ++i) dispatchEvent(new KeyboardEvent("keydown", { key: "." }));
          const slider = document.querySelector<HTMLInputElement>("[aria-label=Frame]");
          const wanted = Number(slider?.value) + steps;
          for (let i = 0; i < 1e6 && Number(slider?.value) < wanted; ++i) await Promise.resolve();
        };
        await press(true, count);
        await press(false, 1);
      },
      [control, frames] as const,
    );
    await this.until(this.frame, to);
  }

  /** Runs the command that the recording's script gives, which must end on the hash that it states. */
  async replay(bones = "hips") {
    const script = await this.download("Script");
    const [, command = "", hash] = /lissom (.*)\n.* hash (\w+)/.exec(readFileSync(script, "utf8")) ?? [];
    const words = command.split(" ").map((word) => ({ GRAPH: graph, THIS_FILE: script })[word] ?? word);
    const lines = native("lissom", ...words, "--bones", bones)
      .trim()
      .split("\n");
    const frames = lines.map((line) => JSON.parse(line) as Frame);
    assert.equal(frames.at(-1)?.hash, hash);
    await this.until(this.hash, frames[await this.frame()].hash);
    return { frames, last: frames[frames.length - 1], script: readFileSync(script, "utf8") };
  }

  async save() {
    await this.settled();
    await this.click("Save");
    await this.sees("status", /jsonsaved/);
    return parseObject(readFileSync(graph, "utf8"));
  }
}

async function recording(t: TestContext, user: Driver) {
  const { page } = user;
  const value = (name: string) => () => user.field(`${name} value`).inputValue();
  const updateEvery = (frames: string) =>
    user.give(async () => {
      await user.field("Update every").selectOption(frames);
    });

  await t.test("with Travel at speed off, W walks on the spot", async () => {
    await user.field("Travel at speed").click();
    await user.drive("KeyW", 20);
    await user.field("Travel at speed").click();
    await user.drive("KeyD", 30);
    const { frames, last } = await user.replay();
    assert.deepEqual(placeOf(frames[21]), [0, 0, 0]);
    assert(Math.abs(Math.hypot(...placeOf(last)) - 1.4 / 2) < 0.15);
  });

  await t.test("at a slow update rate a frame has one hash, however it is reached", async () => {
    await updateEvery("4");
    await user.goOn(15);
    const { frames } = await user.replay();
    for (const frame of [58, 57, 20, 56, 66, frames.length - 1]) {
      await user.goTo(frame);
      await user.until(user.hash, frames[frame].hash);
    }
    await updateEvery("1");
  });

  await t.test("undo brings back what a drag, an input or a new recording has cut", async () => {
    const [whole, hash] = [await user.lastFrame(), await user.hash()];
    const earlier = user.button("Bring back the earlier recording");
    await user.goTo(1);
    await user.field("Selected node").selectOption("hair");
    const head = await user.handle("sphere 1 center");
    await page.keyboard.press("Escape");
    await page.getByTitle("sphere 1 center").waitFor({ state: "detached" });
    await user.dragRight(head, 10, () => earlier.waitFor());
    await page.keyboard.press("Control+z");
    await earlier.waitFor({ state: "detached" });
    await user.until(user.lastFrame, whole);
    await user.goTo(5);
    await user.give(() => user.field("aiming").click());
    await user.click("Undo");
    await user.until(user.lastFrame, whole);
    await user.click("Redo");
    await user.until(user.lastFrame, 6);
    await user.click("Undo");
    await user.until(user.lastFrame, whole);
    await user.click("New recording");
    await user.until(user.lastFrame, 0);
    await earlier.click();
    await user.until(user.lastFrame, whole);
    await user.goTo(whole);
    await user.until(user.hash, hash);
  });

  await t.test("montages that overlap, and events of one frame, each have their own place", async () => {
    await user.give(() => user.click("switch_weapon"));
    await user.give(() => user.click("attack"));
    await user.goOn(30);
    for (const names of [
      ["switch_weapon", "attack"],
      ["grab", "glint", "click"],
    ]) {
      const boxes = await Promise.all(
        names.map((name) => page.locator(".lane").getByText(name).boundingBox()),
      );
      const rows = boxes.flatMap((box) => (box && box.width > 5 ? [box] : [])).sort((a, b) => a.y - b.y);
      assert.equal(rows.length, names.length);
      for (let i = 1; i < rows.length; ++i) assert(rows[i].y >= rows[i - 1].y + rows[i - 1].height);
    }
  });

  await t.test("the crowd has its own controls, and leaves the recording alone", async () => {
    const before = (await user.replay()).script;
    const isPressed = () => user.button("attack").getAttribute("aria-pressed");
    await page.getByRole("tab", { name: "Crowd" }).click();
    await page.getByRole("tab", { name: "100", exact: true }).click();
    await user.field("armed").check();
    await user.type("Wind value", "3");
    await user.field("Frame rate").selectOption("30");
    for (const expected of ["true", "false", "true"]) {
      await user.click("attack");
      await user.until(isPressed, expected);
    }
    await user.click("Teleport");
    await user.field("Draw them").check();
    await user.until(async () => (await user.stageShare(0, 2)) > 0.005, true);
    await user.field("Draw them").uncheck();
    await page.getByRole("tab", { name: "1,000" }).click();
    await user.until(isPressed, "false");
    // The controls show what the crowd's own characters have.
    await user.until(() => user.field("armed").isChecked(), true);
    await user.until(value("Wind"), "3");
    await page.getByRole("tab", { name: "Character" }).click();
    await user.until(value("Wind"), "0");
    assert.equal((await user.replay()).script, before);
  });

  await t.test("the keys go back to the stage after Enter, and arrows keep their step", async () => {
    await user.field("speed value").fill("0.5");
    await page.keyboard.press("Enter");
    await page.keyboard.press("Space");
    await user.button("Pause").waitFor();
    await user.field("speed").focus();
    for (let i = 0; i < 3; ++i) await page.keyboard.press("ArrowRight");
    await page.keyboard.press("Space");
    await user.button("Play").waitFor();
    await user.step(1);
    await user.until(value("speed"), "0.53");

    await user.click("New recording");
    await user.field("Selected node").selectOption("hair");
    await user.field("warm_up").fill("0.99");
    for (const expected of ["1", "1.01", "1.02"]) {
      await page.keyboard.press("ArrowUp");
      await user.until(() => user.field("warm_up").inputValue(), expected);
    }
    await page.keyboard.press("Enter");
    await user.save();
  });

  await t.test("an edit replays five minutes while the page goes on working", async () => {
    await user.goOn(5 * 60 * 60);
    const before = await user.hash();
    // A replay in one piece would let no timer run while its progress bar is there.
    await page.evaluate(() => {
      const timer = setInterval(() => {
        if (!document.querySelector("[aria-label=Replaying]")) return;
        document.body.dataset.workedMeanwhile = "yes";
        clearInterval(timer);
      });
    });
    await user.type("stiffness", "4");
    await page.locator("[data-worked-meanwhile]").waitFor();
    await user.until(async () => (await user.hash()) === before, false);
    assert((await user.lastFrame()) >= 5 * 60 * 60);
    await user.save();
  });
}

async function course(t: TestContext, user: Driver) {
  const { page } = user;

  await t.test("she walks up the stairs with no foot in them, and lissom run agrees", async () => {
    await user.load(demo("course.json"), "ground");
    // The camera looks along (-0.8, -0.75), so this is a little to the left of that.
    await user.drive([-0.2, -0.98], 250);
    const { frames, last, script } = await user.replay("foot_l,foot_r");
    assert(Math.abs(placeOf(last)[1] - 6 * 0.17) < 0.001, placeOf(last).join());
    assert.match(script, /"foot_[lr]_landing": 1.02/);
    const boxes = valueAt(parseObject(script), ["steps", 0, "world", "boxes"]) as Record<string, number[]>[];
    for (const [number, frame] of frames.entries()) {
      for (const ankle of [jointOf(frame, "foot_l"), jointOf(frame, "foot_r")]) {
        const isIn = ({ center, size }: Record<string, number[]>) =>
          ankle.every((part, i) => Math.abs(part - center[i]) < size[i] / 2);
        assert(!boxes.some(isIn), `frame ${number}`);
      }
    }
    await page.getByRole("list", { name: "contacts" }).getByTitle("leftFoot").first().waitFor();
  });

  await t.test("a ledge stops her", async () => {
    await user.goTo(0);
    await user.drive("KeyA", 200);
    const { frames } = await user.replay();
    assert(frames.every((frame) => placeOf(frame)[1] === 0));
    assert(Math.abs(Math.min(...frames.map((frame) => placeOf(frame)[0])) - (-2.5 + 0.25)) < 0.03);
  });

  await t.test("a warp's handle slides over the ground, and the vault puts her hand there", async () => {
    await user.goTo(0);
    await user.give(() => user.type("ledge.x value", "0.2"));
    await user.give(() => user.type("ledge.z value", "1"));
    const z = () => user.field("ledge.z value").inputValue();
    await user.dragRight(await user.handle("Warp target ledge"), -20, () =>
      user.until(async () => (await z()) === "1", false),
    );
    await user.until(() => user.field("ledge.y value").inputValue(), "0");
    await user.give(() => user.type("ledge.y value", "1"));
    const ledge = [Number(await user.field("ledge.x value").inputValue()), 1, Number(await z())];
    await user.give(() => user.click("vault"));
    await user.goOn(41);
    const { last } = await user.replay("hand_l");
    assert(distance(jointOf(last, "hand_l"), ledge) < 0.06, jointOf(last, "hand_l").join());
  });
}

async function nodes(t: TestContext, user: Driver) {
  const { page } = user;

  await t.test("a gamepad sets a matcher's velocity, and its costs show", async () => {
    const match = { type: "motion_matching", clips: ["Take_*"], velocity: "wish" };
    const parameters = { wish: [0, 0, 0] };
    const settings = { animations: ["takes.glb"], only_clips: undefined, parameters, nodes: { match } };
    await user.load(graphOf({ ...settings, output: "match" }), "match");
    await user.drive([1, 0], 150);
    const { frames } = await user.replay();
    const [from, to] = [placeOf(frames[90]), placeOf(frames[150])];
    // To the camera's right, at a walk.
    const wanted = [0.75, 0, -0.8].map((part) => (1.4 * part) / Math.hypot(0.75, 0.8));
    assert(
      distance(
        to.map((part, i) => part - from[i]),
        wanted,
      ) < 0.15,
      `${from.join()} to ${to.join()}`,
    );
    await user
      .field("Matching costs")
      .getByLabel("chosen")
      .getByText(/^Take_/)
      .waitFor();
  });

  await t.test("an effector's handle sets its parameter, or edits the graph", async () => {
    const parameters = { item: [0.3, 1.1, 0.3], list: { numbers: [0, 0] }, way: { vectors: [[0, 0, 1]] } };
    const left = { type: "two_bone_ik", input: "idle", bone: "hand_l", target: "item" };
    const right = { type: "two_bone_ik", input: "left", bone: "hand_r", target: [-0.25, 1.1, 0.2] };
    const expressions = { sleepy: { curves: { "eyes/blink": 0.5 } } };
    const physics = { type: "ragdoll", input: "right" };
    const text = graphOf({
      parameters,
      expressions,
      nodes: { idle, left, right, physics },
      output: "physics",
    });
    await user.load(text, "left");
    const x = async () => Number(await user.field("item.x value").inputValue());
    await user.dragRight(await user.handle("left target"), 5, () =>
      user.until(async () => (await x()) > 0.3, true),
    );
    await user.dragRight(await user.handle("right target"), 5);
    const target = valueAt(await user.save(), ["nodes", "right", "target"]) as number[];
    const { last } = await user.replay("hand_l,hand_r");
    assert(target[0] > -0.25 && target[2] < 0.2);
    assert(distance(jointOf(last, "hand_r"), target) < 0.002);
    assert(Math.abs(jointOf(last, "hand_l")[0] - (await x())) < 0.002);
  });

  await t.test("the ragdoll's bodies, contacts and the world's colliders are drawn", async () => {
    const [red, green, blue] = [0, 1, 2];
    await user.give(() => user.field("Stairs, ledge").click());
    const withBodies = await user.stageShare(blue, green);
    await user.click("Ragdoll");
    await user.until(async () => (await user.stageShare(blue, green)) < withBodies, true);
    const bare = await user.stageShare(green, red);
    await user.click("Feet");
    const withContacts = await user.stageShare(green, red);
    await user.give(() => user.field("Ball").click());
    assert(bare < withContacts && withContacts < (await user.stageShare(green, red)));
  });

  await t.test("arrays and expressions have controls", async () => {
    await user.give(() => user.type("list[1] value", "0.5"));
    await user.give(() => user.type("way[0].y value", "2"));
    await page.getByRole("tab", { name: "Face" }).click();
    await user.click("Add a control for sleepy");
    await user.save();
    await user.give(() => user.type("sleepy value", "0.5"));
    await user.until(() => user.field("sleepy now").getAttribute("aria-valuenow"), "0.5");
    const { last, script } = await user.replay();
    assert.equal(last.curves["eyes/blink"], 0.25);
    assert.match(script, /"list": \[0, 0.5\][^]*"way": \[\[0, 2, 1\]\]/);
  });

  await t.test("a retargeted clip plays beside its source", needsData, async () => {
    copyFileSync(join(data, "locomotion/Male1_B3_Walk.bvh"), join(scratch, "walk.bvh"));
    const animations = [{ file: "walk.bvh", name: "Captured" }];
    const walk = { type: "clip", clip: "Captured" };
    await user.load(graphOf({ animations, only_clips: undefined, nodes: { walk }, output: "walk" }), "walk");
    const alone = await user.stageShare(0, 2);
    await user.click("Source");
    await page.locator("[data-text='walk.bvh']").waitFor({ state: "attached" });
    await user.until(async () => (await user.stageShare(0, 2)) > alone, true);
  });
}

test("the stage", async (t) => {
  for (const name of ["hero.glb", "moves.glb", "takes.glb", "hair_and_cape.json"])
    copyFileSync(join(root, "demo", name), join(scratch, name));
  const events = ["grab", "glint", "click"].map((name) => `{ "name": "${name}", "at": 0.3 }`).join();
  writeFileSync(graph, demo("hero.json").replace('{ "name": "grab", "at": 0.3 }', events));
  await withPage("about:blank", (page) =>
    viewing(
      graph,
      async (url) => {
        const user = new Driver(page);
        page.on("dialog", (dialog) => void dialog.accept());
        await page.setViewportSize({ width: 1100, height: 720 });
        await user.visit(url);
        await user.hasOpened("stage.json");
        await recording(t, user);
        await course(t, user);
        await nodes(t, user);
        await page.goto("about:blank");
      },
      ["--tolerance", "0.001"],
    ),
  );
});
