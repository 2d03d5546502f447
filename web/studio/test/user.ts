import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Locator, Page } from "playwright-core";
import { root, scratch } from "../../lissom/test/support.js";

/** Runs `lissom view` on a file for as long as `work` takes. LISSOM names an installed copy of it. */
export async function viewing(file: string, work: (url: string) => Promise<void>, flags: string[] = []) {
  const server = spawn(process.env.LISSOM ?? join(root, "build/release/bin/lissom"), [
    "view",
    file,
    "--no-open",
    ...flags,
  ]);
  const exited = once(server, "exit");
  try {
    const [printed] = (await Promise.race([once(server.stdout, "data"), exited])) as unknown[];
    assert.match(String(printed), /^http:/);
    await work(String(printed).trim());
  } finally {
    server.kill();
    await exited;
  }
}

/** What a person does with the studio. It opens paused, and time passes only in `step`. */
export class User {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  async visit(url: string) {
    await this.page.emulateMedia({ reducedMotion: "reduce" });
    await this.page.goto(url);
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(name: string) {
    return this.page.getByLabel(name, { exact: true });
  }

  async click(name: string) {
    await this.button(name).click();
  }

  async doubleClick(element: Locator) {
    await element.dblclick();
  }

  /** Waits for the frame that the input plays. */
  async give(input: () => Promise<void>) {
    const next = Number(await this.field("Frame").inputValue()) + 1;
    await input();
    await this.page.locator(`[aria-label=Frame][value="${next}"]`).waitFor();
  }

  async type(name: string, text: string) {
    await this.field(name).fill(text);
    await this.field(name).blur();
  }

  async step(frames: number) {
    await this.page.evaluate((count) => {
      for (let i = 0; i < count; ++i) dispatchEvent(new KeyboardEvent("keydown", { key: "." }));
    }, frames);
  }

  /** Waits until every edit so far has been loaded. */
  async settled() {
    await this.page.locator("[aria-busy=false]").waitFor();
  }

  /** Reads again and again until the page gives what is expected. */
  async until<T>(read: () => Promise<T>, expected: T) {
    const deadline = Date.now() + 120_000;
    let seen = await read();
    while (!isDeepStrictEqual(seen, expected) && Date.now() < deadline)
      seen = await setTimeout(50).then(read);
    assert.deepEqual(seen, expected);
  }

  /** Waits until the stage has drawn what there is to draw. */
  async drawn() {
    await this.page.evaluate(async () => {
      for (let i = 0; i < 2; ++i) await new Promise(requestAnimationFrame);
    });
  }

  /** Where a handle on the stage is. */
  async handle(title: string): Promise<[x: number, y: number]> {
    await this.drawn();
    const box = await this.page.getByTitle(title).boundingBox();
    assert(box);
    return [box.x + box.width / 2, box.y + box.height / 2];
  }

  async dragRight([x, y]: [number, number], pixels: number, whileHeld?: () => Promise<unknown>) {
    await this.drawn();
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    try {
      await this.page.mouse.move(x + pixels, y);
      await whileHeld?.();
    } finally {
      await this.page.mouse.up();
    }
  }

  async drop(path: string, bytes = readFileSync(path)) {
    await this.dropAll({ [basename(path)]: bytes });
  }

  /** In one drop, by their names. */
  async dropAll(files: Record<string, Buffer | string>) {
    await this.page.evaluate(
      (list) => {
        const dataTransfer = new DataTransfer();
        for (const [name, base64] of list) {
          const text = atob(base64);
          dataTransfer.items.add(
            new File([new Uint8Array(text.length).map((_, i) => text.charCodeAt(i))], name),
          );
        }
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
      },
      Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]),
    );
  }

  /** With the Open button, which starts anew where a drop adds to what is open. */
  async open(...paths: string[]) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.click("Open")]);
    await chooser.setFiles(paths);
  }

  /** Returns the path of what the button downloads. */
  async download(button: string) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(button)]);
    const path = join(scratch, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  async sees(role: "alert" | "note" | "status" | "listitem", hasText: string | RegExp) {
    await this.page.getByRole(role).filter({ hasText }).first().waitFor();
  }

  async hasOpened(name: string) {
    await this.sees("status", name);
    await this.page.getByRole("progressbar").waitFor({ state: "detached" });
    assert.deepEqual(await this.page.getByRole("alert").allTextContents(), []);
  }

  /** The share of the stage's pixels for which red, green or blue (0, 1, 2) is well above another of them. */
  async stageShare(more: number, less: number) {
    await this.drawn();
    const picture = await this.page.locator(".stage canvas").screenshot();
    return this.page.evaluate(
      async ([base64, high, low]) => {
        const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
        const [width, height] = [image.width, image.height - 80];
        const pen = new OffscreenCanvas(width, height).getContext("2d");
        // Without the toolbar and the hints.
        pen?.drawImage(image, 0, -45);
        const pixels = pen?.getImageData(0, 0, width, height).data ?? new Uint8ClampedArray();
        return (
          pixels.filter((_, i) => i % 4 === 0 && pixels[i + high] > pixels[i + low] + 15).length /
          (width * height)
        );
      },
      [picture.toString("base64"), more, less] as const,
    );
  }
}
