// Takes the pictures of the README and the manual, into docs.

import { join } from "node:path";
import { collect, launch, painted, pointAt, root, serve, shows } from "./harness.js";
import { sendShop } from "./shop.js";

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
await server.stop();

const history = await collect();
await sendShop(history.url);
const page = await browser.newPage({ viewport: { width: 1280, height: 520 } });
await page.goto(`${history.url}/?service=shop&from=now-1h&view=versions`);
await shows(page, ".verdict", "Better");
await page.locator(".bars").waitFor();
await page.screenshot({ path: join(root, "docs", "history.png") });
await browser.close();
await history.stop();
