// Takes the pictures of `./dev view --pictures`: the manual's screenshot, and the frames of the README's animation.
import { join } from "node:path";
import { withPage } from "../../lissom/test/browser.js";
import { demoGraph } from "../../lissom/test/support.js";
import { User, viewing } from "./user.js";

const [screenshot, folder] = process.argv.slice(2);
const framesAPicture = 3;

async function film(user: User) {
  const { page } = user;
  const select = (node: string) => page.locator(`[data-id=${node}]`).click();
  let pictures = 0;
  const roll = async (seconds: number) => {
    for (let i = 0; i < (60 * seconds) / framesAPicture; ++i) {
      await user.step(framesAPicture);
      await page.screenshot({ path: join(folder, `${String(pictures++).padStart(3, "0")}.png`) });
    }
  };
  await select("move");
  await user.give(() => user.type("speed value", "4"));
  await user.step(60);
  await roll(0.6);
  await user.give(() => user.click("switch_weapon"));
  await roll(0.3);
  await user.give(() => user.field("armed").click());
  await roll(0.3);
  await select("body");
  await roll(0.8);
  await select("hair");
  await page.getByTitle("sphere 1 center").click();
  await roll(0.4);
  await page.screenshot({ path: screenshot });
  await roll(0.4);
  await user.give(() => user.type("speed value", "0"));
  await select("move");
  await roll(0.4);
  await user.give(() => user.click("attack"));
  await roll(0.9);
}

await viewing(demoGraph, (url) =>
  withPage("about:blank", async (page) => {
    const user = new User(page);
    await page.setViewportSize({ width: 1280, height: 820 });
    await user.visit(url);
    await user.hasOpened("hero.json");
    await film(user);
  }),
);
