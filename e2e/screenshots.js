// Takes the pictures of the README, into docs.

import { join } from "node:path";
import { launch, painted, pointAt, root, serve, shows } from "./harness.js";

const browser = await launch();
const server = await serve(["--seconds", "3", "./examples/visitors"], root);

async function shoot(file, query, colorScheme, prepare) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 660 }, colorScheme });
  await page.goto(server.url + query);
  await prepare(page);
  await page.screenshot({ path: join(root, "docs", file) });
}

await shoot("view-flame.png", "", "light", async (page) => {
  await painted(page);
  await page.mouse.move(...(await pointAt(page, 9, 0.3)));
});
await shoot("view-source.png", "?view=source", "dark", (page) => shows(page, ".remark", /./));
await browser.close();
await server.stop();
