import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, test } from "node:test";
import { collect, launch, painted, run, scratch, shows, visit } from "./harness.js";
import { send, sendShop } from "./shop.js";

let browser;
let server;
before(async () => {
  [browser, server] = await Promise.all([launch(), collect(["--source", scratch])]);
  await sendShop(server.url);
});
after(() => Promise.all([browser.close(), server.stop()]));

const open = (t, query = "") => visit(t, browser, `${server.url}/?service=shop&from=now-1h${query}`);
const pick = (page, label, text) => page.getByLabel(label).selectOption({ label: text });

test("a version that does five times the work for three times the CPU is better, and opens its diff", async (t) => {
  const page = await open(t, "&view=versions");
  await shows(
    page,
    "tbody tr",
    /^2.*Better against 140% less CPU and 70% less allocation.*12\.0 ms.*50\/s5\.0× as much0\.600 cores3\.0× as much.*5\.0%was 10\.0%/,
  );
  await shows(page, "tbody tr", /^3.*Worse against 250% more CPU/);
  await page.getByRole("button", { name: "What changed" }).last().click();
  await shows(page, ".overview", /20\.0 ms\/request.*12\.0 ms\/request.*−40\.0%/);
  await painted(page);
});

test("pickers narrow the profiles, and all requests mean one range", async (t) => {
  const page = await open(t, "&version=1");
  await shows(page, ".overview", /0\.200 cores.*Profiles18/);
  const ranges = new Set();
  page.on("request", (request) => {
    const { pathname, searchParams } = new URL(request.url());
    const isForCompare = searchParams.get("step") === "all";
    if (/summary|tree|timeline/.test(pathname) && !isForCompare)
      ranges.add(["from", "to"].map((key) => searchParams.get(key)).join());
  });
  await pick(page, "How profiles are combined", "Sum");
  await shows(page, ".overview", /36\.0 s/);
  assert.equal(ranges.size, 1);
  assert.doesNotMatch([...ranges][0], /now/);
  await page.getByRole("button", { name: "Narrow" }).click();
  await pick(page, "zone", "eu");
  await shows(page, ".overview", /19\.8 s.*Profiles9/);
  await pick(page, "Instance", "eu-1");
  await page.getByLabel("Profiles", { exact: true }).selectOption("10");
  await shows(page, ".overview", /2\.20 s.*Profiles1/);
  await page.goBack();
  await shows(page, ".overview", /Profiles9/);
});

test("dragging chooses a range, and with Shift a base", async (t) => {
  const page = await open(t);
  await page.locator(".bars").waitFor();
  async function drag(from, to) {
    const { x, y, width } = await page.locator(".chart").boundingBox();
    await page.mouse.move(x + from * width, y + 40);
    await page.mouse.down();
    await page.mouse.move(x + to * width, y + 40);
    await page.mouse.up();
  }
  await drag(0.75, 0.9);
  await shows(page, ".overview", /0\.(8[89]|9[01])\d cores/);
  await page.locator(".bars.other").waitFor();
  await page.keyboard.down("Shift");
  await drag(0.15, 0.3);
  await page.keyboard.up("Shift");
  await shows(page, ".overview", /Before.*0\.(19|20)\d coresAfter0\.(8[89]|9[01])\d cores/);
  await page.keyboard.press("7");
  await page.locator(".function-history .bars.before").waitFor();
});

test("a single profile opens with its time, instance and source, and its command gives the same figure", async (t) => {
  const page = await open(t, "&view=profiles&order=heaviest");
  await shows(page, "tbody tr", /9\.90 s10\.0 s550eu-1version=3, zone=eu/);
  await page.locator("tbody button").first().click();
  await shows(page, ".overview", /0\.990 cores.*Profiles1/);
  await shows(page, ".chips li", /Profile \w+ \d+, \d\d:\d\d:\d\d · eu-1/);
  await page.keyboard.press("5");
  await shows(page, ".listing", "func scan(string) {}");
  await page.keyboard.press("u");
  const command = await page.locator(".panel code", { hasText: "whet top" }).textContent();
  assert.equal(JSON.parse(run(["top", "--json", command.split("'")[1]])).total, 0.99e9);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "default.pgo" }).last().click(),
  ]);
  assert.equal(JSON.parse(run(["top", "--json", await download.path()])).total, 9.9e9);
});

test("an empty range, a lost database and a wrong token each say so", async (t) => {
  const page = await open(t, "&to=now-58m");
  await shows(page, ".notice", "No profiles match");
  await page.getByRole("button", { name: "Show all time" }).click();
  await shows(page, ".overview", /Profiles54/);
  const refuse = (status, body) =>
    page.route(/api\/v1\/services/, (route) => route.fulfill({ status, body }), { times: 1 });
  await refuse(503, "the database failed: no connection");
  await page.keyboard.press("r");
  await shows(page, ".notice", "The database failed: no connection");
  await shows(page, ".overview", /Profiles54/);
  await refuse(401, "this needs the read token");
  await page.keyboard.press("r");
  await shows(page, ".notice", "The token is missing or wrong");
});

test("a new server notices its first profile, whose names stay text", async (t) => {
  const empty = await collect();
  const page = await visit(t, browser, `${empty.url}/`);
  t.after(() => empty.stop());
  await shows(page, ".welcome", `whet push --server ${empty.url}`);
  const name = `<img src=x onerror=alert(1)>'"$(echo)\`echo\``;
  await send(empty.url, { service: name, instance: name, "label.version": name, "label.__proto__": name, ago: 1 });
  await shows(page, ".overview", /50\.0 mcores/);
  await shows(page, "[aria-pressed=true]", "Live");
  await page.keyboard.press("u");
  const command = await page.locator(".panel code", { hasText: "whet top" }).textContent();
  const word = execFileSync("sh", ["-c", command.replace("whet top", "printf %s")], { encoding: "utf8" });
  assert.equal(new URL(word).searchParams.get("service"), name);
  await page.keyboard.press("9");
  await shows(page, "tbody td", name);
});
