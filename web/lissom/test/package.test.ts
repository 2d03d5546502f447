// The tarball, used as a newcomer would: from a copy of the example outside the checkout, in Node and Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { exportGlb } from "lissom/authoring";
import { build, preview } from "vite";
import { withPage } from "./browser.js";
import { dracoTriangle } from "./draco.js";
import type { Outcome } from "./page/check.js";
import { assertNear, demoGraph, native, nativePack, root, scratch } from "./support.js";

const project = join(scratch, "game");
const run = (program: string, ...words: string[]) =>
  execFileSync(program, words, { cwd: project, stdio: ["ignore", "inherit", "inherit"] });

const filter = (path: string) => !["node_modules", "package-lock.json", "public"].includes(basename(path));
cpSync(join(root, "examples/three"), project, { recursive: true, filter });
run("npm", "install", "--loglevel=error", "--prefer-offline", join(root, "build/web/lissom.tgz"));
run("node", "pack.js", demoGraph);
run("npx", "vite", "build", "--logLevel=error", "--base=./", "--outDir=dist/example");
run("node", "pack.js", join(root, "demo/ragdoll.json"), "ragdoll");
await build({
  root: project,
  base: "./",
  logLevel: "error",
  build: { outDir: "dist/ragdoll", rolldownOptions: { input: join(project, "ragdoll.html") } },
});

const check = join(project, "check");
cpSync(join(root, "web/lissom/test/page/check.html"), join(check, "index.html"));
cpSync(fileURLToPath(new URL("page/check.js", import.meta.url)), join(check, "check.js"));
cpSync(join(root, "demo"), join(check, "public/demo"), { recursive: true });
writeFileSync(join(check, "public/draco.gltf"), await dracoTriangle());
run("npx", "vite", "build", "check", "--logLevel=error", "--base=./", "--outDir=../dist/check");

// Files that no bundler has seen.
const plain = join(project, "dist/plain");
cpSync(join(root, "web/lissom/test/page/import_map.html"), join(plain, "index.html"));
cpSync(join(root, "demo"), join(plain, "demo"), { recursive: true });
cpSync(join(project, "public/hero.lissom"), join(plain, "hero.lissom"));
for (const name of ["lissom", "three", "fflate", "meshoptimizer"])
  cpSync(join(project, "node_modules", name), join(plain, "node_modules", name), { recursive: true });

const server = await preview({ root: project, appType: "mpa", preview: { host: "127.0.0.1", port: 0 } });
const address = server.resolvedUrls?.local[0] ?? "";
after(() => server.close());

const pack = nativePack(demoGraph);

test("in Node it writes the native pack", () => {
  assert(readFileSync(pack).equals(readFileSync(join(project, "public/hero.lissom"))));
});

test("its types check the example strictly", () => {
  const flags = [
    "--noEmit",
    "--skipDefaultLibCheck",
    "--strict",
    "--allowJs",
    "--checkJs",
    "--module",
    "esnext",
    "--target",
    "es2022",
    "--lib",
    "es2022,dom,dom.iterable,esnext.disposable",
  ];
  run(
    join(root, "web/node_modules/.bin/tsc"),
    ...flags,
    "--moduleResolution",
    "bundler",
    "main.js",
    "ragdoll.js",
  );
});

test("the example ships no authoring module, and plays", { timeout: 300_000 }, async () => {
  const modules = readdirSync(join(project, "dist/example/assets")).filter((name) => name.endsWith(".wasm"));
  assert.match(modules.sort().join(), /^extras[^,]*,runtime[^,]*$/);
  await withPage("about:blank", async (page) => {
    // Frames are dear without a GPU, so the clock stands still between the few that are needed.
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
    await page.goto(`${address}example/`);
    const status = () => page.locator("#status").textContent();
    while ((await status()) === "") await page.clock.fastForward(250);
    assert.equal(await status(), "run");
    await page.locator("#sword").dispatchEvent("click");
    for (let frame = 0; frame < 3; ++frame) await page.clock.fastForward(250);
    assert.equal(await status(), "run, armed");
    await page.screenshot({ path: join(root, "build/web/example.png") });
  });
});

test("the Rapier example's page knocks her down", { timeout: 300_000 }, async () => {
  await withPage("about:blank", async (page) => {
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
    await page.goto(`${address}ragdoll/ragdoll.html`);
    const status = () => page.locator("#status").textContent();
    while ((await status()) === "") await page.clock.fastForward(250);
    assert.equal(await status(), "walking");
    await page.locator("#backwards").dispatchEvent("click");
    for (let frame = 0; frame < 3; ++frame) await page.clock.fastForward(250);
    assert.equal(await status(), "falling");
    await page.screenshot({ path: join(root, "build/web/ragdoll.png") });
  });
});

test("a page compiles a graph, and draws a crowd just as three.js skins each character", async (t) => {
  await withPage(`${address}check/`, async (page) => {
    const outcome = JSON.parse(await page.locator("output").innerText()) as Outcome;
    t.diagnostic(JSON.stringify(outcome));
    assert.equal(outcome.packSize, statSync(pack).size);
    assert.equal(outcome.dracoGlbSize, (await exportGlb(join(check, "public/draco.gltf"))).length);
    assert(outcome.covered > 8000 && outcome.different < outcome.covered / 500);
    const { changed, different } = outcome.painted;
    assert(changed > 4000 && different < changed / 200);
    // The wall, and the model's four meshes and their shadows.
    assert(outcome.drawCalls <= 9);
  });
});

test("a page with an import map and no bundler plays a pack and a graph", async () => {
  const last = native("lissom", "run", pack, "--fps", "2", "--seconds", "0.5").trim().split("\n")[1];
  const { bones } = JSON.parse(last) as { bones: Record<string, number[]> };
  await withPage(`${address}plain/`, async (page) => {
    const [packed, compiled] = JSON.parse(await page.locator("output").innerText()) as number[][];
    for (const hand of [packed, compiled]) assertNear(hand, bones.hand_l, 1e-6);
  });
});
