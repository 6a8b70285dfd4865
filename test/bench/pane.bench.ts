import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { startServer } from "../../src/cli/server/server.ts";
import { installExcel } from "../simulated-excel/install.ts";
import { launchBrowser } from "../support/browser.ts";
import { buildForTests } from "../support/build.ts";
import { chainedModel } from "../support/large-models.ts";
import { startModelServer } from "../support/model-server.ts";
import { button, panePage } from "../support/pane-page.ts";
import { call, calls, script, write } from "../support/script.ts";
import { snapshotOf } from "../support/workbooks.ts";
import { printFigure } from "./figure.ts";

const TOKENS = 200;
const REPLY = `Start ${"word ".repeat(TOKENS)}End ${"tail ".repeat(20)}`;

/** Runs in the page. Hands the pane one event of a stream at a time, with a frame between them. */
const PACE_STREAMS = `{
  const whole = fetch;
  globalThis.fetch = async (...request) => {
    const response = await whole(...request);
    if (!response.headers.get("content-type")?.includes("event-stream")) return response;
    const events = (await response.text()).split(/(?<=\\n\\n)/);
    const pull = async (stream) => {
      await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
      if (/Start |End /.test(events[0])) await reachedMark();
      if (events.length === 0) stream.close();
      else stream.enqueue(new TextEncoder().encode(events.shift()));
    };
    return new Response(new ReadableStream({ pull }), response);
  };
}`;

/** The run's entries again and again, each copy with ids of its own. */
const repeated = (entries, copies) =>
  Array.from({ length: copies }, (_, copy) =>
    JSON.parse(JSON.stringify(entries).replace(/[\da-f]{8}-[\da-f-]{27}|call_\d+_\d+/g, `$&-${copy}`)),
  ).flat();

async function openPane(browser, origin, model) {
  const page = await browser.newPage({ viewport: { width: 320, height: 680 } });
  const scripts = [];
  page.on(
    "request",
    (request) =>
      request.url().startsWith(origin) &&
      /\.(js|wasm)$/.test(request.url()) &&
      scripts.push(new URL(request.url()).pathname),
  );
  await installExcel(page, snapshotOf({ Inputs: { A1: ["Price", 20] } }));
  await page.goto(`${origin}/pane/index.html`);
  const pane = panePage(page);
  await pane.setUp(model.choice);
  await button(pane.root, /^Explain/).waitFor();
  return { page, pane, scripts };
}

/** Main-thread CPU milliseconds for one token, script, layout and paint together, below this many rows. */
async function tokenCost(browser, origin, rows) {
  const main = [calls(call("get_selection"), write("Inputs!B1", [[25]])), "The price in Inputs!B1 is **25**.", REPLY];
  const model = await startModelServer(script({ main }));
  const { page, pane } = await openPane(browser, origin, model);
  await pane.send("Raise the price");
  await pane.decide("Approve");
  await pane.idle();

  const profiler = await page.context().newCDPSession(page);
  await profiler.send("Performance.enable", { timeDomain: "threadTicks" });
  const marks = [];
  await page.exposeFunction("reachedMark", async () => {
    const { metrics } = await profiler.send("Performance.getMetrics");
    marks.push(metrics.find(({ name }) => name === "TaskDuration").value);
  });
  await page.addInitScript(PACE_STREAMS);
  // The run is five rows: the request, two calls, a card and the reply.
  await pane.reload({ rewrite: (entries) => repeated(entries, rows / 5) });
  const earlier = pane.log.locator("button", { hasText: "Show earlier messages" });
  while (await earlier.count()) await earlier.dispatchEvent("click");
  const cards = await page.locator("article").count();
  if (cards !== rows / 5) throw new Error(`${cards} cards were drawn in place of ${rows / 5}.`);
  await page.locator("textarea").fill("Go on");
  await page.keyboard.press("Enter");
  // Polling the page would be counted as its work.
  const deadline = Date.now() + 120_000;
  while (marks.length < 2 && Date.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 200));
  await page.context().close();
  await model.close();
  if (marks.length < 2) throw new Error("The reply did not stream.");
  return ((marks[1] - marks[0]) * 1000) / TOKENS;
}

/**
 * The most CPU that one main-thread task takes, from asking for the findings to showing them. The simulated Excel
 * runs in Node, so its own time is not among them.
 */
async function longestTaskOfScan(browser, origin) {
  const page = await browser.newPage({ viewport: { width: 320, height: 680 } });
  page.setDefaultTimeout(300_000);
  await installExcel(page, chainedModel(100_000));
  const chromium = page.context().browser();
  await page.goto(`${origin}/pane/index.html`);
  await page.locator("[role=tablist]").waitFor();
  await chromium.startTracing(page, { categories: ["toplevel", "__metadata"] });
  await page.locator("[role=tab]", { hasText: "Findings" }).dispatchEvent("click");
  await page.locator("[role=status]", { hasText: "100,000 formulas" }).waitFor();
  const { traceEvents } = JSON.parse(String(await chromium.stopTracing()));
  await page.context().close();
  const mainThreads = new Set(traceEvents.filter(({ args }) => args?.name === "CrRendererMain").map(({ tid }) => tid));
  const tasks = traceEvents.filter(({ tid, tdur }) => mainThreads.has(tid) && tdur !== undefined);
  if (tasks.length === 0) throw new Error("The trace holds no main-thread task.");
  return tasks.reduce((longest, { tdur }) => Math.max(longest, tdur), 0) / 1000;
}

export async function run() {
  let siteFolder;
  const removeSite = buildForTests(
    {
      provide: (_part, folder) => {
        siteFolder = folder;
      },
    },
    "site",
  );
  const server = await startServer({ port: 0, siteFolder, environment: {} });
  const model = await startModelServer(script({}));
  const browser = await launchBrowser();
  try {
    const { page, scripts } = await openPane(browser, server.url, model);
    await page.context().close();
    const bytes = [...new Set(scripts)].reduce(
      (sum, path) => sum + gzipSync(readFileSync(join(siteFolder, path))).length,
      0,
    );
    printFigure("Gzipped script, from first run to starters, without Office.js", bytes / 1000, {
      atMost: 400,
      unit: "KB",
    });

    const short = await tokenCost(browser, server.url, 10);
    const long = await tokenCost(browser, server.url, 1000);
    printFigure("Main-thread CPU for a streamed token, 10 rows", short, { unit: "ms" });
    printFigure("Main-thread CPU for a streamed token, 1,000 rows", long, { unit: "ms" });
    printFigure("1,000 rows against 10", long / short, { atMost: 2, unit: "times" });
    printFigure(
      "Longest main-thread task in a scan of 100,000 formulas",
      await longestTaskOfScan(browser, server.url),
      { atMost: 100, unit: "ms" },
    );
  } finally {
    await Promise.all([browser.close(), server.close(), model.close()]);
    removeSite();
  }
}
