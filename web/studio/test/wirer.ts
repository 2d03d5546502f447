import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { User } from "./user.js";

type Point = [x: number, y: number];

/** What a person does on the canvas, with the mouse. */
export class Wirer extends User {
  card(name: string) {
    return this.page.locator(`.graph .node[data-name=${JSON.stringify(name)}]`);
  }

  /** `input` is the port's label, such as "a" or "new state". The output's is `port("Output", "pose")`. */
  port(node: string, input?: string) {
    return this.page.getByTitle(input === undefined ? `The pose of ${node}` : `${node}: ${input}`, {
      exact: true,
    });
  }

  /** A place on the canvas, as shares of its width and height. */
  async spot(across: number, down: number): Promise<Point> {
    const box = await this.page.locator(".graph").boundingBox();
    assert(box);
    return [box.x + across * box.width, box.y + down * box.height];
  }

  async #moveTo(place: Locator | Point) {
    if (Array.isArray(place)) await this.page.mouse.move(...place, { steps: 2 });
    else await place.hover();
  }

  async drag(from: Locator | Point, to: Locator | Point) {
    await this.#moveTo(from);
    await this.page.mouse.down();
    // The first move only starts the gesture.
    await this.#moveTo(to);
    await this.#moveTo(to);
    await this.page.mouse.up();
  }

  /** From the palette, which must be open or opening. */
  async choose(name: string) {
    await this.page.getByRole("listbox").getByRole("option", { name, exact: true }).click();
  }

  async add(name: string, across: number, down: number) {
    await this.page.mouse.click(...(await this.spot(across, down)), { button: "right" });
    await this.choose(name);
  }

  async command(node: string, name: string) {
    await this.card(node).locator("header").click({ button: "right" });
    await this.page.getByRole("menuitem", { name, exact: true }).click();
  }

  /** Each as "SOURCE → NODE: PORT", sorted. */
  links() {
    return this.#all(".graph [data-link]", "data-link");
  }

  cards() {
    return this.#all(".graph .node", "data-name");
  }

  #all(selector: string, key: string) {
    return this.page
      .locator(selector)
      .evaluateAll((all, name) => all.map((one) => one.getAttribute(name) ?? "").sort(), key);
  }
}
