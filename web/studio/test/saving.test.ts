// Under `lissom view`: no edit is lost, no message outlives its cause, and what is saved loads from disk.
import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { withPage } from "../../lissom/test/browser.js";
import { demoModel, native, scratch } from "../../lissom/test/support.js";
import { parseObject } from "../src/document/json.js";
import { hero, heroBuffer, heroClip, walkerBvh } from "./samples.js";
import { User, viewing } from "./user.js";

const folder = join(scratch, "project");
const onDisk = (name = "tuned.json") => readFileSync(join(folder, name), "latin1");
const graphAt = (
  rate: number,
  comment = "",
) => `{ "format": 1, "model": "hero.glb", "only_clips": ["Idle"], ${comment}
  "nodes": { "idle": { "type": "clip", "clip": "Idle", "rate": ${rate} } }, "output": "idle" }`;

/** All at once, so that the page never sees half of a file. */
function put(content: string | Buffer, name = "tuned.json") {
  writeFileSync(join(scratch, "part"), content);
  renameSync(join(scratch, "part"), join(folder, name));
}

/** Forwards a local port of its own to whichever server `to` is given, as `ssh -L` would. */
async function openTunnel() {
  let port: number | undefined;
  const tunnel = createServer((near) => {
    if (port === undefined) return void near.destroy();
    const far = connect(port, "127.0.0.1");
    for (const end of [near, far]) end.on("error", () => [near.destroy(), far.destroy()]);
    near.pipe(far).pipe(near);
  });
  await once(tunnel.listen(0, "127.0.0.1").unref(), "listening");
  const serving = (file: string, work: () => Promise<void>) =>
    viewing(file, async (url) => {
      port = Number(new URL(url).port);
      await work().finally(() => (port = undefined));
    });
  return { url: `http://127.0.0.1:${(tunnel.address() as AddressInfo).port}/`, serving };
}

class Saver extends User {
  /** Whether the browser would ask before it leaves the page. */
  isWarned = () => this.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  alerts = () => this.page.getByRole("alert").allTextContents();
  rate = () => this.field("rate").inputValue();

  async save() {
    await this.click("Save");
    await this.sees("status", /jsonsaved/);
  }

  async hasTaken(text: string, rate: number) {
    put(text);
    await this.until(this.rate, String(rate));
    await this.settled();
  }
}

async function losingNothing(t: TestContext, user: Saver) {
  const { page } = user;

  await t.test(
    "a value that is still being typed is not called saved, is warned of, and is saved",
    async () => {
      assert.equal(await user.isWarned(), false);
      await user.field("rate").fill("1.5");
      await user.sees("status", "not saved");
      assert.equal(await user.isWarned(), true);
      await user.save();
      assert.equal(onDisk(), graphAt(1.5));
      assert.equal(await user.isWarned(), false);
    },
  );

  await t.test(
    "a change on disk waits for what is being typed, and goes when the disk goes back",
    async () => {
      await user.field("rate").fill("3");
      put(graphAt(4));
      await user.sees("alert", "changed on disk");
      assert.equal(await user.rate(), "3");
      await page.keyboard.press("Enter");
      put(graphAt(1.5));
      await user.until(user.alerts, []);
      await user.save();
      assert.equal(onDisk(), graphAt(3));
    },
  );

  await t.test("giving up the typing lets the change in", async () => {
    await user.field("rate").fill("5");
    put(graphAt(6));
    await user.sees("alert", "changed on disk");
    await page.keyboard.press("Escape");
    await user.until(user.rate, "6");
    await user.until(user.alerts, []);
  });

  await t.test("edits that only Undo still has are warned of", async () => {
    await user.type("rate", "7");
    put(graphAt(8));
    await user.click("Load it");
    await user.until(user.rate, "8");
    assert.equal(await user.isWarned(), true);
    await user.click("Undo");
    await user.save();
    assert.equal(onDisk(), graphAt(7));
  });

  await t.test("a deleted graph is warned of, and can be saved again", async () => {
    rmSync(join(folder, "tuned.json"));
    await user.sees("alert", "deleted on disk");
    assert.equal(await user.isWarned(), true);
    await user.click("Save it again");
    await user.until(user.alerts, []);
    assert.equal(onDisk(), graphAt(7));
  });

  await t.test("a Latin-1 file is not saved over, and the page says why", async () => {
    put(Buffer.from(graphAt(9, "// Tête."), "latin1"));
    await user.sees("alert", "not in UTF-8");
    await user.type("rate", "2");
    await user.click("Save");
    await page.locator(".notice.error").getByText("not in UTF-8").waitFor();
    assert.equal(onDisk(), graphAt(9, "// Tête."));
    await user.click("Undo");
    await user.click("Dismiss");
    await user.hasTaken(graphAt(1), 1);
  });
}

async function addingFiles(t: TestContext, user: Saver) {
  const check = (name: string) => native("lissom", "check", join(folder, name));
  const text = user.field("The graph's text");

  await t.test("a file that an edit names is served before the save, and no other is", async () => {
    put(heroClip("Run"), "takes/jog.gltf");
    put("private", "notes.json");
    await user.page.getByRole("tab", { name: "Text" }).click();
    const naming = (file: string) =>
      graphAt(1).replace('"only_clips": ["Idle"]', `"animations": ["${file}"]`);
    await text.fill(naming("notes.json"));
    await user.sees("alert", "cannot be read as a graph");
    await text.fill(naming("takes/"));
    await user.page.getByRole("tab", { name: "Clips" }).click();
    await user.page.getByRole("list", { name: "Clips" }).getByText("jog").waitFor();
    assert.equal(onDisk(), graphAt(1));
    await text.fill(graphAt(1));
    await user.settled();
  });

  await t.test("dropped clips are copied by Save, over nothing, and the graph loads from disk", async () => {
    put(walkerBvh(1), "walk.bvh");
    await user.dropAll({
      "walk.bvh": walkerBvh(4),
      "leap.gltf": heroClip("Jump", "data.bin"),
      "data.bin": heroBuffer,
    });
    await user.sees("note", "Added 2 clips");
    await user.save();
    assert.deepEqual(parseObject(onDisk())?.animations, [
      { file: "walk-2.bvh", name: "walk-2" },
      { file: "leap/leap.gltf", name: "leap" },
    ]);
    assert.deepEqual([onDisk("walk.bvh"), onDisk("walk-2.bvh")], [walkerBvh(1), walkerBvh(4)]);
    check("tuned.json");
  });

  await t.test("so is a dropped character, with a graph of its own", async () => {
    await user.dropAll({ "twin.gltf": hero([]), "walk.bvh": walkerBvh(1) });
    await user.sees("note", "Added the clip walk");
    await user.save();
    assert.deepEqual(parseObject(onDisk("twin.json"))?.animations, [{ file: "walk.bvh", name: "walk" }]);
    check("twin.json");
    await user.page.waitForURL(/twin\.json$/);
  });
}

test("work under `lissom view`, through a tunnel from another port", async (t) => {
  mkdirSync(join(folder, "takes"), { recursive: true });
  const model = join(folder, "hero.glb");
  copyFileSync(demoModel, model);
  put(graphAt(1));
  const { url, serving } = await openTunnel();
  const visit = async (user: Saver) => {
    await serving(model, async () => {
      await user.visit(url);
      await t.test("a model offers the graph that was saved beside it", async () => {
        await user.hasOpened("hero.json");
        await user.click("Open tuned.json");
        await user.hasOpened("tuned.json");
      });
      await user.field("Selected node").selectOption("idle");
      await losingNothing(t, user);
    });
    await user.type("rate", "2");
    await user.click("Save");
    await user.sees("alert", "does not answer");
    await serving(model, async () => {
      await t.test("the error goes when the server is back", async () => {
        await user.save();
        await user.until(user.alerts, []);
        assert.equal(onDisk(), graphAt(2));
        await user.hasTaken(graphAt(1), 1);
      });
      await addingFiles(t, user);
    });
  };
  await withPage("about:blank", (page) => visit(new Saver(page)), /^Failed to load resource/);
});
