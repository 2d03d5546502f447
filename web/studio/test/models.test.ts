// On a static host: dropped files add up in any order, and every kind of model can be seen.
import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test, type TestContext } from "node:test";
import { preview } from "vite";
import { withPage } from "../../lissom/test/browser.js";
import { data, native, needsData, root, scratch } from "../../lissom/test/support.js";
import { hero, heroBuffer, heroClip, heroNodes, morphingTriangle, walkerBvh } from "./samples.js";
import { User } from "./user.js";

/** Of the stage's pixels that are not its blue-grey scenery. Lengths are shares of its width and height. */
interface Sight {
  area: number;
  /** The shares of those pixels that are about white, and that have the orange of a mask at 1. */
  white: number;
  orange: number;
  extent: number;
  middle: [number, number];
}

function look(): Sight {
  const canvas = document.querySelector<HTMLCanvasElement>(".stage canvas");
  const { width = 1, height = 1 } = canvas ?? {};
  const pen = new OffscreenCanvas(width, height).getContext("2d");
  if (canvas) pen?.drawImage(canvas, 0, 0);
  const pixels = pen?.getImageData(0, 0, width, height).data ?? [];
  let [count, white, orange, left, right, top, bottom] = [0, 0, 0, 1, 0, 1, 0];
  for (let i = 0; i < width * height; ++i) {
    const [r, g, b] = [pixels[4 * i], pixels[4 * i + 1], pixels[4 * i + 2]];
    if (b < 175 && g >= r && b >= g && b - r < 0.65 * b && b - r > 0.1 * b) continue;
    const [x, y] = [(i % width) / width, Math.floor(i / width) / height];
    [left, right, top, bottom] = [
      Math.min(left, x),
      Math.max(right, x),
      Math.min(top, y),
      Math.max(bottom, y),
    ];
    ++count;
    if (Math.min(r, g, b) > 225) ++white;
    if (r > 1.3 * g && r > 3 * b) ++orange;
  }
  return {
    ...{ area: count / (width * height), white: white / count, orange: orange / count },
    extent: Math.max(((right - left) * width) / height, bottom - top),
    middle: [(left + right) / 2, (top + bottom) / 2],
  };
}

class Viewer extends User {
  clips = () =>
    this.page.getByRole("list", { name: "Clips" }).getByRole("listitem").locator("span").allTextContents();

  async look() {
    await this.settled();
    await this.drawn();
    return this.page.evaluate(look);
  }

  /** With the Open button. */
  async openNew(name: string, content: string) {
    writeFileSync(join(scratch, name), content);
    await this.open(join(scratch, name));
    await this.hasOpened(name.replace(/\.\w+$/, ".json"));
  }

  async playTo(seconds: number) {
    const frames = 60 * seconds;
    await this.step(frames);
    await this.page.locator(`[aria-label=Frame][value="${frames}"]`).waitFor();
  }

  async seesItWhole(what: string) {
    const { extent, middle } = await this.look();
    const isCentral = middle.every((share) => Math.abs(share - 0.5) < 0.3);
    assert(
      extent > 0.25 && isCentral,
      `${what}: it spans ${extent} of the view, around ${middle.join(", ")}`,
    );
  }
}

async function addingUp(t: TestContext, user: Viewer) {
  const { page } = user;
  const files = { "bare.gltf": hero([]), "walk.bvh": walkerBvh(8), "jog.gltf": heroClip("Run") };

  await t.test("a clip that came first is retargeted onto the character, and plays", async () => {
    await user.dropAll({ "walk.bvh": files["walk.bvh"] });
    await user.hasOpened("walk.json");
    await user.dropAll({ "bare.gltf": files["bare.gltf"] });
    await user.hasOpened("bare.json");
    await page.getByRole("tab", { name: "Clips" }).click();
    await user.until(user.clips, ["walk"]);
    await page.locator(".node[data-type=clip]").waitFor();
    await user.playTo(7);
    await user.seesItWhole("a character whose clip travels");
  });

  await t.test("a later clip is added and shown, and the saved graph loads beside the files", async () => {
    await user.dropAll({ "jog.gltf": files["jog.gltf"] });
    await page.getByText("jog, without the graph").waitFor();
    await user.until(user.clips, ["walk", "jog"]);
    await user.click("Make it walk");
    await page.locator(".node[data-type=state_machine]").waitFor();
    for (const [name, content] of Object.entries(files)) writeFileSync(join(scratch, name), content);
    native("lissom", "check", await user.download("Save"));
  });

  await t.test("a clip that does not fit is refused, and changes nothing", async () => {
    const stick = "HIERARCHY ROOT stick { OFFSET 0 0 0 CHANNELS 1 Xrotation End Site { OFFSET 0 1 0 } }";
    await user.dropAll({ "stick.bvh": `${stick}\nMOTION\nFrames: 2\nFrame Time: 1\n0\n90\n` });
    await user.sees("alert", "stick.bvh");
    await user.sees("status", /jsonsaved/);
  });

  await t.test("a graph asks for its files, one after another", async () => {
    const nodes = { pose: { type: "linked", graph: "parts/legs.json" } };
    const graph = { format: 1, model: "../rig/split.gltf", animations: ["leap.gltf"], nodes, output: "pose" };
    const legs = { format: 1, nodes: { leap: { type: "clip", clip: "Jump" } }, output: "leap" };
    await user.dropAll({ "asking.json": JSON.stringify(graph) });
    for (const [name, content] of [
      ["legs.json", JSON.stringify(legs)],
      ["split.gltf", hero([], {}, "split.bin")],
      ["split.bin", heroBuffer],
      ["leap.gltf", heroClip("Jump")],
    ] as const) {
      await user.sees("alert", new RegExp(`asking.json needs .*${name}`));
      await user.dropAll({ [name]: content });
    }
    await user.until(user.clips, ["Jump"]);
    await user.hasOpened("asking.json");
  });

  await t.test("a model asks for its buffer", async () => {
    await user.dropAll({ "later.gltf": hero([], {}, "later.bin") });
    await user.sees("note", "later.gltf needs later.bin");
    await user.dropAll({ "later.bin": heroBuffer });
    await user.hasOpened("later.json");
  });
}

async function oddFiles(t: TestContext, user: Viewer) {
  const { page } = user;
  const textured = (texture: object, uri: string) => ({
    materials: [
      {
        pbrMetallicRoughness: { baseColorTexture: { index: 0 } },
        emissiveTexture: { index: 0 },
        emissiveFactor: [1, 1, 1],
      },
    ],
    textures: [texture],
    images: [{ uri }],
  });
  const isNotWhite = async () => {
    const { area, white } = await user.look();
    assert(area > 0.01 && white < 0.1, `${white} of ${area} is white`);
  };

  await t.test("a missing texture is named, and the figure is not white", async () => {
    await user.openNew("plain.gltf", hero([], textured({ source: 0 }, "maps/skin.png")));
    await user.sees("note", "without skin.png");
    await isNotWhite();
  });

  await t.test("a model that requires KTX2 shows without those textures", async () => {
    const extension = "KHR_texture_basisu";
    const image = `data:image/ktx2;base64,${Buffer.from("\xabKTX 20\xbb\r\n\x1a\n".padEnd(80, "\0"), "latin1").toString("base64")}`;
    const more = {
      ...textured({ extensions: { [extension]: { source: 0 } } }, image),
      extensionsUsed: [extension],
      extensionsRequired: [extension],
    };
    await user.openNew("basis.gltf", hero([], more));
    await user.sees("note", "KTX2");
    await isNotWhite();
  });

  await t.test("a model's own lights are off", async () => {
    const lamp = { translation: [1, 2, 2], extensions: { KHR_lights_punctual: { light: 0 } } };
    const nodes = [
      ...heroNodes.with(0, {
        ...heroNodes[0],
        children: [...(heroNodes[0].children as number[]), heroNodes.length],
      }),
      lamp,
    ];
    const extensions = { KHR_lights_punctual: { lights: [{ type: "point", intensity: 54351 }] } };
    await user.openNew("lit.gltf", hero([], { nodes, extensions, extensionsUsed: ["KHR_lights_punctual"] }));
    await isNotWhite();
  });

  await t.test("a clip of morphs alone can be previewed", async () => {
    const graph = { format: 1, model: "sheet.gltf", nodes: { rest: { type: "rest" } }, output: "rest" };
    await user.dropAll({ "still.json": JSON.stringify(graph), "sheet.gltf": morphingTriangle() });
    await user.hasOpened("still.json");
    const { area } = await user.look();
    await page.getByRole("tab", { name: "Clips" }).click();
    await page.getByTitle("Shrink", { exact: true }).click();
    await user.until(async () => (await user.look()).area < area / 4, true);
    await user.click("Pause");
  });

  await t.test("a BVH file that is cut short says so, and shows a mask and a crowd", async () => {
    const layers = [{ pose: "rest", filters: [{ bone: "Spine" }] }];
    const nodes = {
      rest: { type: "rest" },
      take: { type: "clip", clip: "#0" },
      upper: { type: "layered_blend", base: "take", layers },
    };
    const graph = JSON.stringify({ format: 1, model: "short.bvh", nodes, output: "upper" });
    await user.dropAll({ "masked.json": graph, "short.bvh": walkerBvh(1).slice(0, -110) });
    await user.sees("note", /short.bvh: the header says 81 frames/);
    const alone = await user.look();
    await user.field("Selected node").selectOption("upper");
    await user.until(async () => (await user.look()).orange > alone.orange + 0.2, true);
    await page.getByRole("tab", { name: "Crowd" }).click();
    await page.getByRole("tab", { name: "100", exact: true }).click();
    await user.until(async () => (await user.look()).area, 0);
    await user.field("Draw them").click();
    await user.until(async () => (await user.look()).area > alone.area / 2, true);
  });
}

async function everyModel(user: Viewer) {
  const paths = readdirSync(data, { recursive: true, encoding: "utf8" }).map((path) => join(data, path));
  const buffers = paths.filter((path) => path.endsWith(".bin"));
  const faults: unknown[] = [];
  for (const path of paths.filter((one) => /\.(glb|gltf|vrm|fbx|bvh)$/i.test(one)).sort()) {
    const name = basename(path);
    await user.open(path, ...(name.endsWith(".gltf") ? buffers : []));
    await user.hasOpened(name.replace(/\.\w+$/, ".json"));
    await user.seesItWhole(`${name} at 0 s`).catch((fault: unknown) => faults.push(String(fault)));
    await user.playTo(7);
    await user.seesItWhole(`${name} at 7 s`).catch((fault: unknown) => faults.push(String(fault)));
  }
  assert.deepEqual(faults, []);
}

test("files on a static host", async (t) => {
  const server = await preview({ root: join(root, "web/studio"), preview: { host: "127.0.0.1", port: 0 } });
  await withPage("about:blank", async (page) => {
    page.on("dialog", (dialog) => void dialog.accept());
    // So that the stage's last picture can be read without a screenshot.
    await page.addInitScript(() => {
      const { prototype } = HTMLCanvasElement;
      const original = Reflect.get(prototype, "getContext") as (kind: string, options?: object) => unknown;
      Reflect.set(prototype, "getContext", function (this: unknown, kind: string, options?: object) {
        return original.call(this, kind, { ...options, preserveDrawingBuffer: true });
      });
    });
    const user = new Viewer(page);
    await user.visit(server.resolvedUrls?.local[0] ?? "");
    await addingUp(t, user);
    await oddFiles(t, user);
    await t.test("every reference model is in view at 0 and 7 seconds", needsData, () => everyModel(user));
  }).finally(() => server.close());
});
