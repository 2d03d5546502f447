import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Page } from "playwright-core";

function findChromium() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const path = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert(path, "install chromium, or set CHROMIUM to a browser");
  return path;
}

/** Opens `url` in headless Chromium. Fails if the page throws an error, or logs one that is not `expected`. */
export async function withPage(url: string, work: (page: Page) => Promise<void>, expected?: RegExp) {
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  const errors: string[] = [];
  try {
    const page = await browser.newPage({ viewport: { width: 960, height: 540 } });
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error" && !expected?.test(message.text())) errors.push(message.text());
    });
    await page.goto(url);
    await work(page);
  } finally {
    await browser.close();
    assert.deepEqual(errors, []);
  }
}
