import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as profiles from "./fixtures.js";
import { launch, painted, pointAt, root, run, scratch, serve, shows, visit } from "./harness.js";
import * as planted from "./planted.js";

let browser;
before(async () => {
  browser = await launch();
});
after(() => browser.close());

/** Serves for the tests of a group, and returns what opens a page. */
function served(args, cwd) {
  let server;
  before(async () => {
    server = await serve(args, cwd);
  });
  after(() => server.stop());
  return (t, query = "", options = {}) => visit(t, browser, server.url + query, options);
}

function saved(args, cwd) {
  const file = join(scratch, `${args.join("").replace(/\W/g, "")}.html`);
  before(() => run(["view", "--html", file, ...args], cwd));
  return (t, query = "") => visit(t, browser, pathToFileURL(file) + query, { offline: true });
}

async function type(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

const names = (page) => page.locator("tbody .function").allTextContents();

for (const [where, start] of Object.entries({ served, saved })) {
  describe(`a profile, ${where}`, () => {
    const open = start([profiles.after]);

    test("the flame graph has tooltips, and Back and reloading keep to the zoom", async (t) => {
      const page = await open(t);
      await painted(page);
      await shows(page, ".overview", /1\.00 s.*Time spent running on a CPU/);
      await page.mouse.move(...(await pointAt(page, 3, 0.3)));
      await shows(page, ".tooltip", /main\.parseTotal700 ms70\.0%Self200 ms20\.0%/);
      await page.mouse.click(...(await pointAt(page, 3, 0.9)));
      await painted(page, "main.render");
      await shows(page, ".crumbs", "allmain.mainmain.servemain.render");
      await page.goBack();
      await painted(page, "all");
      await page.goForward();
      await page.reload();
      await painted(page, "main.render");
    });

    test("the keyboard searches, zooms, inverts and picks a sample type", async (t) => {
      const page = await open(t);
      await painted(page);
      await type(page, "/", "s", "c", "a", "n");
      await shows(page, "output", "1 function · 800 ms (80.0%)");
      await type(page, "Enter", "Enter", "Escape", "ArrowUp", "Enter");
      await painted(page, "main.render");
      await type(page, "i", "ArrowDown", "ArrowDown");
      await shows(page, ".tooltip", "main.scanSelf800 ms");
      await type(page, "s");
      await shows(page, ".overview", /Total100.*How often/);
    });

    test("the table sorts, and opens a function's callers and callees", async (t) => {
      const page = await open(t, "?view=functions");
      await shows(page, "tbody tr", "main.scan800 ms80.0%800 ms80.0%");
      await page.getByRole("button", { name: "Function", exact: true }).click();
      assert.deepEqual(await names(page), ["main.main", "main.parse", "main.render", "main.scan", "main.serve"]);
      await page.getByText("main.parse").dblclick();
      await painted(page, "main.parse");
      await page.mouse.move(...(await pointAt(page, 1, 0.1)));
      await shows(page, ".tooltip", "main.scanTotal500 ms");
    });

    test("the call graph zooms, pans and selects", async (t) => {
      const page = await open(t, "?view=graph");
      const node = page.locator(".node", { hasText: "main.parse" });
      const first = await node.boundingBox();
      await type(page, "-", "ArrowLeft");
      const moved = await node.boundingBox();
      assert.ok(moved.width < first.width && moved.x > first.x);
      await node.click();
      await shows(page, ".details", /main\.parse.*200 ms.*700 ms/);
      assert.equal(await page.locator(".call").count(), 5);
    });

    test("source has a cost a line, and disassembly says what it lacks", async (t) => {
      const page = await open(t, "?view=source&fn=main.parse");
      await shows(page, ".hottest", /200 ms.*700 ms.*11\s+scan\("<b>bold<\/b>"\)/);
      await type(page, "6");
      await shows(page, "[role=alert]", /binary/);
    });

    test("folded stacks download", async (t) => {
      const page = await open(t);
      await painted(page);
      await type(page, "d");
      const [file] = await Promise.all([page.waitForEvent("download"), page.getByText("Folded stacks").click()]);
      assert.match(readFileSync(await file.path(), "utf8"), /^main.main;main.serve;main.parse 200000000$/m);
    });
  });

  describe(`a comparison, ${where}`, () => {
    const open = start(["--base", profiles.before, profiles.after]);

    test("every view has before, after and change, with what is new and gone", async (t) => {
      const page = await open(t);
      await painted(page);
      await shows(page, ".overview", /1\.25 s.*1\.00 s.*−250 ms−20\.0%/);
      await page.mouse.move(...(await pointAt(page, 3, 0.7)));
      await shows(page, ".tooltip", /main\.legacy.*Total800 ms64\.0%00%−800 msgone−64\.0%/);
      await type(page, "3");
      await shows(page, "tbody tr", /main\.render.*\+300 msnew/);
      assert.equal((await names(page))[0], "main.legacy");
      await type(page, "4");
      await shows(page, ".node", "main.parsetotal 450 ms → 700 ms (+55.6%)");
      await page.locator(".node", { hasText: "main.parse" }).click();
      await type(page, "5");
      await shows(page, ".hottest", /450 ms700 ms\+250 ms\+55\.6%11/);
    });

    test("each percentage says what it is of", async (t) => {
      const page = await open(t, "?view=functions&fn=main.parse&q=parse");
      await shows(page, ".overview", "−20.0% of the base's total");
      await shows(page, "th", "Total change % of its own base");
      await shows(page, ".details", "450 ms → 700 ms (+55.6% of its own base, +20.0% of the base's total)");
      await shows(page, "output", "(+55.6% of its own base)");
      await type(page, "1");
      await painted(page);
      await shows(page, ".legend", "% of its own base");
      await page.mouse.move(...(await pointAt(page, 3, 0.1)));
      await shows(page, ".tooltip", /% of its own base% of the base's total.*\+55\.6%\+20\.0%/);
    });
  });

  describe(`names that look like markup, ${where}`, () => {
    const open = start([profiles.markup]);

    test("stay text in every view", async (t) => {
      const page = await open(t);
      await painted(page);
      await page.mouse.move(...(await pointAt(page, 2, 0.5)));
      await shows(page, ".tooltip", profiles.MARKUP[1]);
      await type(page, "f", "Escape");
      for (const key of "23456") {
        await page.getByTitle(`(${key})`).first().click();
        for (const name of profiles.MARKUP.slice(1)) await shows(page, "main", name);
        assert.equal(await page.locator("#app :is(img, script)").count(), 0);
      }
    });
  });
}

describe("filters", () => {
  const open = served([profiles.after]);
  const openSaved = saved(["--focus", "render", profiles.after]);

  test("come from the form and from the selection, and can be removed", async (t) => {
    const page = await open(t, "?view=functions");
    await shows(page, "tbody", "main.render");
    await type(page, "f");
    await page.getByLabel("Label", { exact: true }).fill("route=/cart");
    await type(page, "Enter");
    await shows(page, ".overview", "700 ms70.0% of 1.00 s");
    await page.getByText("main.scan").click();
    await type(page, "Shift+I");
    await shows(page, ".overview", "200 ms20.0% of 1.00 s");
    await page.getByLabel("Remove Ignore").click();
    await shows(page, ".overview", "700 ms");
  });

  test("that are wrong, or leave nothing, say so and offer a way back", async (t) => {
    await shows(await open(t, "?focus=nowhere"), ".notice", "The filters leave nothing");
    const page = await open(t, "?focus=(");
    await shows(page, "[role=alert]", "not a regular expression");
    await page.getByText("Clear the filters").click();
    await painted(page);
  });

  test("Clear empties the fields, applied or not", async (t) => {
    const page = await open(t);
    await painted(page);
    await type(page, "f", "x");
    await page.getByRole("button", { name: "Clear" }).click();
    assert.equal(await page.getByLabel("Focus").inputValue(), "");
  });

  test("are fixed in a saved page, which says so", async (t) => {
    const page = await openSaved(t);
    await shows(page, ".chips", "Focus render");
    await shows(page, ".overview", "300 ms");
    await type(page, "f");
    await shows(page, ".filters", "filters need the server");
  });
});

describe("the page", () => {
  const open = served([profiles.wide]);

  test("holds only the rows in sight", async (t) => {
    const page = await open(t, "?view=functions");
    await shows(page, "tbody", "main.f2999");
    await type(page, "End");
    await shows(page, "tbody", "main.main");
    assert.ok((await names(page)).length < 60);
  });

  test("follows the system's theme, has a key for the other, and lists its keys", async (t) => {
    const page = await open(t, "", { colorScheme: "dark" });
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    await painted(page);
    assert.equal(await paper(), "rgb(20, 23, 28)");
    await type(page, "t", "?");
    await shows(page, "dialog", "Light or dark");
    assert.equal(await paper(), "rgb(255, 255, 255)");
  });

  test("fits a narrow window, and draws at the screen's density", async (t) => {
    const page = await open(t, "", { viewport: { width: 390, height: 760 }, deviceScaleFactor: 3 });
    await painted(page);
    assert.equal(await page.locator("canvas").evaluate((canvas) => canvas.width / canvas.clientWidth), 3);
    for (const key of "2345") {
      await type(page, key);
      await page.locator("main [data-primary]").waitFor();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    }
  });
});

describe("the search", () => {
  const open = served([profiles.wide]);

  test("ignores padding, and says what is wrong with a pattern", async (t) => {
    const page = await open(t, "?view=functions");
    await page.getByLabel("Search functions").fill(" main.f2999 ");
    await shows(page, "output", "1 function · 3.00 s");
    await page.getByLabel("Search functions").fill("f(29");
    await shows(page, "output", "not a regular expression: unterminated group");
    await shows(page, "caption", "Not a regular expression");
  });

  test("leaves the zoom before it for Back", async (t) => {
    const page = await open(t);
    await painted(page);
    await page.mouse.click(...(await pointAt(page, 1, 0.5)));
    await type(page, "/", "f", "7", "Enter", "Enter");
    await painted(page, "main.f798");
    for (const q of ["f7", ""]) {
      await page.goBack();
      await painted(page, "main.main");
      await page.waitForFunction((q) => document.querySelector("search input").value === q, q);
    }
  });

  test("brings a minor function into the call graph, which says what it leaves out", async (t) => {
    const page = await open(t, "?view=graph&q=f7$");
    await shows(page, ".caption", "The search matches 1 of them");
    await type(page, "n");
    await shows(page, ".node.selected", "main.f7total 8.00 ms");
    await shows(page, ".call.lit", "8.00 ms");
    const main = page.locator(".node", { hasText: "main.main" });
    const { x } = await main.boundingBox();
    await main.click();
    await shows(page, ".caption", "The selection calls 2960 of them");
    await page.waitForFunction(
      (x) => Math.abs(document.querySelector(".node.selected").getBoundingClientRect().x - x) < 3,
      x,
    );
  });
});

describe("two files of unequal length", () => {
  const open = served(["--base", planted.base.path, planted.head.path]);

  test("are compared as measured, and the pickers keep the keyboard", async (t) => {
    const page = await open(t);
    await painted(page);
    assert.equal(await page.getByLabel("Scaling").locator(":checked").textContent(), "Base as measured");
    for (const [label, key, shown] of [
      ["Scaling", "ArrowDown", "multiplied by 2.5"],
      ["Sample type (s)", "ArrowUp", "How often"],
    ]) {
      await page.getByLabel(label).press(key);
      await shows(page, ".overview:not(.stale)", shown);
      await painted(page);
      assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), label);
    }
  });

  test("suggest labels that match only themselves", async (t) => {
    const page = await open(t);
    await painted(page);
    await type(page, "f");
    await page.getByLabel("Label", { exact: true }).waitFor();
    const suggested = await page.$$eval("datalist option", (all) => all.map(({ value }) => value));
    assert.deepEqual(suggested.sort(), ["route==/fib", "route==/fib/report", "route==/home"]);
  });
});

describe("an exported comparison", () => {
  before(() => run(["export", "--base", profiles.before, "-o", "changes.pb.gz", profiles.after]));
  const open = served(["changes.pb.gz"]);

  test("gives its sum as a change", async (t) => {
    await shows(await open(t), ".stat", "Change−250 ms−20.0% of the base's total, 1.25 s");
  });

  test("tells a rise from a fall, and lists the largest change first", async (t) => {
    const page = await open(t, "?view=functions");
    await shows(page, "tbody tr:nth-child(1) .less", "−800 ms−64.0%");
    await shows(page, "tbody tr:nth-child(2) .more", "+550 ms+44.0%");
    await page.keyboard.press("1");
    await painted(page);
    // Below serve come legacy, which has gone, and at the far end what has grown.
    const warmth = await page.locator(".flame canvas").evaluate((canvas) =>
      [0.2, 0.8].map((across) => {
        const [red, , blue] = canvas.getContext("2d").getImageData(across * canvas.width, 3 * 20 + 2, 1, 1).data;
        return Math.sign(red - blue);
      }),
    );
    assert.deepEqual(warmth, [-1, 1]);
  });
});

describe("a comparison", () => {
  const open = served(["--base", profiles.before, profiles.after]);

  test("under filters that leave nothing of one side shows no gain or loss", async (t) => {
    for (const [query, side] of [
      ["?focus=legacy", "After"],
      ["?label=route==/cart", "Before"],
    ]) {
      const page = await open(t, query);
      await shows(page, ".notice", `The filters leave nothing of ${side}`);
      assert.doesNotMatch(await page.locator("#app").innerText(), /gone|Change/);
    }
  });

  test("has a long line of source whole at any width", async (t) => {
    for (const width of [800, 1280]) {
      const page = await open(t, "?view=source&fn=main.parse", { viewport: { width, height: 800 } });
      await shows(page, ".hottest", "the end of a long line");
      assert.ok(await page.$eval(".listing", (listing) => listing.scrollWidth <= listing.clientWidth));
    }
  });
});

describe("a fix below many wrappers", () => {
  const open = served(["--base", profiles.unfixed, profiles.fixed]);

  test("is named on the first screen, and the table starts with the change in total", async (t) => {
    const page = await open(t, "?view=functions");
    await shows(page, ".leads button:first-of-type", "main.mended");
    await shows(page, "[aria-sort=descending]", "Total change");
    await page.locator(".leads button").first().click();
    await shows(page, "tr[aria-selected=true]", /main\.mended.*−800 ms/);
  });
});

test("the theme outlasts the server, whose port changes", async (t) => {
  const servers = await Promise.all([serve([profiles.after]), serve([profiles.after])]);
  const page = await browser.newPage();
  t.after(() => Promise.all([page.close(), ...servers.map(({ stop }) => stop())]));
  await page.goto(servers[0].url);
  await painted(page);
  await type(page, "t");
  await page.goto(servers[1].url);
  await painted(page);
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
});

describe("the deepest stack", () => {
  const open = served([profiles.deep]);

  test("can be searched to its end, zoomed there, and reloaded", async (t) => {
    const page = await open(t, "?q=scan");
    await painted(page);
    await type(page, "n", "Enter");
    await painted(page, "main.scan");
    await page.reload();
    await painted(page, "main.scan");
  });
});

test("an empty profile, and a server that has gone, are explained", async (t) => {
  const server = await serve([profiles.idle]);
  t.after(server.stop);
  const page = await visit(t, browser, server.url);
  await shows(page, ".notice", "No cpu in this profile");
  await server.stop();
  await type(page, "s");
  await shows(page, "[role=alert]", "The server does not answer");
});

describe("a package's benchmark", () => {
  const open = served(["--seconds", "2", "./examples/visitors"], root);

  test("opens at the user's code, with causes, the collector's share and instructions", async (t) => {
    const page = await open(t, "?view=source");
    await shows(page, ".overview", "Garbage collector");
    await shows(page, ".remark", /regular expression|regexp/i);
    await type(page, "6");
    await shows(page, ".instruction.costly", /CALL/);
  });

  test("is one of several to pick from", async (t) => {
    const page = await open(t);
    await shows(page, "select", "BenchmarkGreet");
    const second = await page.locator("option").nth(1).textContent();
    await type(page, "]");
    await page.waitForFunction((name) => document.title.startsWith(`${name} ·`), second);
    await painted(page);
  });
});

describe("a module's allocations", () => {
  const module = join(scratch, "inlined");
  before(() => {
    mkdirSync(module);
    writeFileSync(join(module, "go.mod"), "module inlined\n\ngo 1.26\n");
    writeFileSync(join(module, "a_test.go"), profiles.INLINED);
  });
  const open = served(["--type", "allocs", "--seconds", "1", "."], module);

  test("open on the user's source, not Go's", async (t) => {
    await shows(await open(t, "?view=source"), ".details", "inlined.host");
  });

  test("have an inlined function open on its own instruction, and say so", async (t) => {
    const page = await open(t, "?view=disasm&fn=inlined.guest");
    await shows(page, "h3", /inlined\.host.*inlined\.guest is inlined here/);
    await shows(page, ".hottest.inlined", /CALL runtime\.(newobject|malloc)/);
    const { y } = await page.locator(".hottest").boundingBox();
    assert.ok(y > 0 && y < page.viewportSize().height);
  });
});
