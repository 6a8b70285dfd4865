import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "vite";
import { startServer } from "../../src/cli/server/server.ts";
import { launchBrowser } from "../support/browser.ts";
import { printFigure } from "./figure.ts";

const FORMULAS = 100_000;

export async function run() {
  const outDir = mkdtempSync(join(tmpdir(), "crossfoot-"));
  const options = { outDir, emptyOutDir: true, reportCompressedSize: false };
  await build({
    configFile: false,
    logLevel: "error",
    root: "test/bench/worker-page",
    worker: { format: "es" },
    build: options,
  });
  const server = await startServer({ port: 0, siteFolder: outDir, environment: {} });
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}/index.html`);
    const { full, steps } = await page.evaluate((formulas) => globalThis.measure(formulas), FORMULAS);
    printFigure("full recalculation of 100,000 formulas", full, { unit: "ms" });
    for (const [name, { time, longest }] of Object.entries(steps)) {
      printFigure(name, time, { unit: "ms" });
      printFigure("  longest task on the page (0 if under 50 ms)", longest, { unit: "ms", atMost: 100 });
    }
    printFigure("a card with 100 dependents, against a full recalculation", steps["next 20 cards"].time / 20 / full, {
      unit: "%",
      atMost: 0.01,
    });
  } finally {
    await browser.close();
    await server.close();
    rmSync(outDir, { recursive: true, force: true });
  }
}
