import type { BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, expect, inject, onTestFinished } from "vitest";
import { startServer } from "../../src/cli/server/server.ts";
import { formatArea } from "../../src/formula/address.ts";
import type { ExcelOptions } from "../simulated-excel/excel.ts";
import { installExcel } from "../simulated-excel/install.ts";
import { launchBrowser } from "./browser.ts";
import { startModelServer } from "./model-server.ts";
import { panePage } from "./pane-page.ts";
import { script } from "./script.ts";
import { openWorkbench } from "./workbench-page.ts";
import { snapshotOf } from "./workbooks.ts";

export const HOSTS = ["excel", "workbench"] as const;

const NARROW = { width: 320, height: 680 };

export const smallModel = () =>
  snapshotOf({
    Inputs: {
      A1: [
        ["Price", 20],
        ["Unit cost", 12],
      ],
    },
    "Profit and loss": {
      A1: [
        ["Year", 2027, 2028],
        ["Units", 100, 150],
        ["Revenue", "=B2*Inputs!$B$1", "=C2*Inputs!$B$1"],
        ["Costs", "=B2*Inputs!$B$2", "=C2*Inputs!$B$2"],
      ],
    },
  });

/** A reply's `hold`, which lasts until the test calls `release`. */
export function held() {
  let release;
  const hold = new Promise((resolve) => {
    release = resolve;
  });
  return { hold, release };
}

interface Options {
  host?: (typeof HOSTS)[number];
  workbook?: ReturnType<typeof snapshotOf>;
  /** As `script` takes them. */
  speakers?: object;
  routes?: Record<string, unknown>;
  /** `own` goes through the first run's form, and `none` stops before it. */
  model?: "own" | "none";
  excel?: ExcelOptions;
  context?: BrowserContextOptions;
  /** Runs in the page before the pane does. */
  prepare?: () => void;
}

async function inExcel(page, origin, workbook, options) {
  const excel = await installExcel(page, workbook, options);
  await page.goto(`${origin}/pane/index.html`);
  return {
    excel,
    calculated: async () => excel.snapshot,
    type: (address, text) => excel.type(address, text),
    selection: async () => formatArea(excel.selection[0]).replaceAll("'", ""),
  };
}

async function inWorkbench(page, origin, workbook) {
  const workbench = await openWorkbench(page, origin);
  await workbench.openFile(workbook.name, workbook);
  const divider = page.getByRole("separator", { name: "Width of the pane" });
  await divider.press("End");
  return { ...workbench, calculated: workbench.save };
}

/**
 * Gives a test file its browser, and returns the way to start a pane in it. Every test also fails on an uncaught
 * error, a breach of the content security policy, or a request that leaves the machine.
 */
export function paneTests() {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  return async ({
    host = "excel",
    workbook = smallModel(),
    speakers = {},
    model = "own",
    ...options
  }: Options = {}) => {
    const scripted = await startModelServer(script(speakers), { routes: options.routes });
    const server = await startServer({ port: 0, siteFolder: inject("site"), environment: {} });
    const page = await browser.newPage({ ...(host === "excel" && { viewport: NARROW }), ...options.context });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()));
    onTestFinished(async () => {
      await page.context().close();
      await Promise.all([scripted.close(), server.close()]);
      expect([...faults, ...browser.blocked.splice(0)]).toEqual([]);
    });
    if (options.prepare) await page.addInitScript(options.prepare);
    const book = await (host === "excel" ? inExcel : inWorkbench)(page, server.url, workbook, options.excel);
    const pane = panePage(page);
    if (model === "own") await pane.setUp(scripted.choice);
    /** Another pane in the same browser, on a workbook of its own. */
    async function another(other = workbook) {
      const second = await page.context().newPage();
      second.on("pageerror", (error) => faults.push(error.stack));
      const own = await (host === "excel" ? inExcel : inWorkbench)(second, server.url, other, options.excel);
      return { page: second, pane: panePage(second), book: own };
    }
    return { page, pane, book, scripted, server, another };
  };
}
