import { startServer } from "../../src/cli/server/server.ts";
import { formatPosition } from "../../src/formula/address.ts";
import { launchBrowser } from "../support/browser.ts";
import { buildForTests } from "../support/build.ts";
import { openWorkbench } from "../support/workbench-page.ts";
import { snapshotOf } from "../support/workbooks.ts";
import { printFigure } from "./figure.ts";

const ENTRIES = 7;

/** Rows of an input and 100 formulas, each on the one before. */
function chains(rows: number) {
  const formula = (row, column) => `=${formatPosition({ row, column })}+1`;
  const cells = Array.from({ length: rows }, (_, row) => [
    1,
    ...Array.from({ length: 100 }, (_, column) => formula(row, column)),
  ]);
  return snapshotOf({ S: { A1: cells } });
}

/** The median time from pressing Enter on an input to the frame that shows the result beside it. */
async function entryTime(workbench, rows: number): Promise<number> {
  await workbench.openFile(`Chains ${rows}.xlsx`, chains(rows));
  const times: number[] = [];
  for (let entry = 0; entry < ENTRIES; entry++) {
    await workbench.goTo("A1");
    await workbench.page.keyboard.type(String(entry + 10));
    const start = performance.now();
    await workbench.page.keyboard.press("Tab");
    await workbench.grid.getByText(`S!B1 ${entry + 11}`).waitFor({ state: "attached" });
    await workbench.page.evaluate("new Promise(requestAnimationFrame)");
    times.push(performance.now() - start);
  }
  await workbench.save();
  return times.sort((a, b) => a - b)[Math.floor(ENTRIES / 2)];
}

export async function run() {
  let siteFolder = "";
  const removeSite = buildForTests({ provide: (_part, folder) => (siteFolder = folder) }, "site");
  const server = await startServer({ port: 0, siteFolder, environment: {} });
  const browser = await launchBrowser();
  try {
    const workbench = await openWorkbench(await browser.newPage(), server.url);
    const [small, large] = [await entryTime(workbench, 10), await entryTime(workbench, 1000)];
    printFigure("An entry with 100 dependents, among 1,000 formulas", small, { unit: "ms" });
    printFigure("The same among 100,000 formulas", large, { unit: "ms" });
    printFigure("Their ratio", large / small, { atMost: 3 });
  } finally {
    await browser.close();
    await server.close();
    removeSite();
  }
}
