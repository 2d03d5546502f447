import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { withPage } from "../../lissom/test/browser.js";
import { demoGraph, demoModel, root } from "../../lissom/test/support.js";
import { User, viewing } from "./user.js";

const nodes = { run: { type: "clip", clip: "Run" }, odd: { type: "wobble", input: "run" } };
const graph = JSON.stringify({ format: 1, model: "hero.glb", nodes, output: "odd" });
const schema = readFileSync(join(root, "schema/graph.schema.json"), "utf8").replaceAll(
  '"mirror"',
  '"wobble"',
);

test("a graph with a game's own node plays once that game's schema is dropped", () =>
  withPage("about:blank", (page) =>
    viewing(demoGraph, async (url) => {
      const user = new User(page);
      await page.setViewportSize({ width: 1100, height: 620 });
      await user.visit(url);
      await user.hasOpened("hero.json");
      await user.dropAll({ "game.json": graph, "hero.glb": readFileSync(demoModel) });
      await user.sees("alert", 'no node type "wobble"');
      await user.dropAll({ "game.schema.json": schema });
      await page.locator(".node[data-name=odd][data-live=true]").waitFor();
      await user.until(() => page.getByRole("alert").count(), 0);
      await user.sees("status", "game.json");
      await page.goto("about:blank");
    }),
  ));
