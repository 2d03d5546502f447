// The main path in Debian's Firefox. It needs a display, since headless Firefox has no WebGL.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, renameSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { test } from "node:test";
import type { BrowserType, Locator } from "playwright-core";
import { preview } from "vite";
import { root, scratch } from "../../lissom/test/support.js";
import { Animator } from "./animator.js";
import { mainPath } from "./main-path.js";

// Playwright 1.66 sends `emulation.setMediaFeaturesOverride`, which Firefox 153 lacks, so this is an older one.
const { firefox } = createRequire(import.meta.url)("playwright-for-firefox") as { firefox: BrowserType };

const downloads = mkdtempSync(join(scratch, "downloads-"));

const preferences = {
  "webgl.force-enabled": true,
  "ui.prefersReducedMotion": 1,
  // The panel would open over the page.
  "browser.download.alwaysOpenPanel": false,
  // With no names and no proxy, Firefox reaches only the page, which is opened by its address.
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "dom.push.connection.enabled": false,
};

/** Does in another way the two things that Playwright cannot do in Firefox. */
class FirefoxAnimator extends Animator {
  /** Playwright sends each press as a command of its own, and Firefox counts clicks only within one. */
  override async doubleClick(element: Locator) {
    await element.click();
    await element.dispatchEvent("dblclick");
  }

  /** Playwright reports no download here. Firefox makes an empty file, and moves the whole one over it. */
  override async download(button: string) {
    const finished = () =>
      readdirSync(downloads)
        .filter((name) => !name.endsWith(".part"))
        .map((name) => join(downloads, name))
        .filter((path) => statSync(path, { throwIfNoEntry: false })?.size);
    await this.click(button);
    await this.until(() => Promise.resolve(finished().length), 1);
    const path = join(scratch, basename(finished()[0]));
    renameSync(finished()[0], path);
    return path;
  }
}

test("the main path works in Firefox", async (t) => {
  const server = await preview({ root: join(root, "web/studio"), preview: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
    headless: false,
    downloadsPath: downloads,
    firefoxUserPrefs: preferences,
  });
  const errors: string[] = [];
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error") errors.push(message.text());
    });
    await mainPath(new FirefoxAnimator(page), server.resolvedUrls?.local[0] ?? "");
  } finally {
    await browser.close();
  }
  assert.deepEqual(errors, []);
});
