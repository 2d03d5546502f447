import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { Wirer } from "./wirer.js";

/** What a person does in the inspector and the dock's editors, with the mouse. */
export class Animator extends Wirer {
  /** From one of the buttons that open a list. */
  async menu(label: string, text: string, within: Locator = this.page.locator("body")) {
    await within.getByLabel(label, { exact: true }).selectOption({ label: text });
    await this.settled();
  }

  async press(name: string) {
    await this.click(name);
    await this.settled();
  }

  lane(name: string) {
    return this.page.locator(".editor").getByRole("group", { name, exact: true });
  }

  /** A place in an element, as shares of its width and height. */
  async placeIn(element: Locator, across: number, down = 0.5): Promise<[x: number, y: number]> {
    await element.scrollIntoViewIfNeeded();
    const box = await element.boundingBox();
    assert(box);
    return [box.x + across * box.width, box.y + down * box.height];
  }

  async dragBy(element: Locator, right: number, down = 0) {
    await element.hover();
    const [x, y] = await this.placeIn(element, 0.5);
    await this.drag([x, y], [x + right, y + down]);
    await this.settled();
  }

  /** By a share of the timeline's length. */
  async slide(mark: Locator, share: number) {
    await this.dragBy(mark, share * (await mark.evaluate((one) => one.closest(".strip")?.clientWidth ?? 0)));
  }

  async seek(share: number, shown: string) {
    await this.page.mouse.click(...(await this.placeIn(this.lane("Ruler"), share)));
    await this.page.locator(`.ruler [data-time="${shown}"]`).waitFor();
  }

  async connect(from: string, to: string) {
    await this.drag(
      this.page.getByTitle(`Drag a transition from ${from}`, { exact: true }),
      this.button(`State ${to}`),
    );
    await this.settled();
  }

  /** Returns a function that gives every error shown from now on, however briefly. */
  async watchErrors(): Promise<() => Promise<string[]>> {
    const seen = await this.page.evaluateHandle(() => {
      const texts = new Set<string>();
      new MutationObserver(() => {
        for (const one of Array.from(
          document.querySelectorAll(".notice.error, .problem[data-severity=error]"),
        ))
          texts.add(one.textContent);
      }).observe(document.body, { childList: true, subtree: true, characterData: true });
      return texts;
    });
    return () => seen.evaluate((texts) => [...texts]);
  }
}
