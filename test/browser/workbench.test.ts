import axe from "axe-core";
import { afterAll, afterEach, beforeAll, expect, inject, test } from "vitest";
import { startServer } from "../../src/cli/server/server.ts";
import { launchBrowser } from "../support/browser.ts";
import { openWorkbench, pixelsOf } from "../support/workbench-page.ts";
import { cellOf, snapshotOf, valueIn } from "../support/workbooks.ts";

let server;
let browser;
let page;
let faults: string[];

beforeAll(async () => {
  server = await startServer({ port: 0, siteFolder: inject("site"), environment: {} });
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
  await server?.close();
});

afterEach(async () => {
  await page.context().close();
  expect([...faults, ...browser.blocked]).toEqual([]);
});

async function start(options = {}) {
  faults = [];
  page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  return openWorkbench(page, server.url);
}

async function press(...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

test("typing in the sample recalculates it, is saved, and can be undone and redone", async () => {
  const workbench = await start();
  const unsaved = workbench.header.getByText("Unsaved");
  await workbench.goTo("Income!D11");
  expect(await workbench.formulaBar.inputValue()).toBe("=D6*D7");
  expect(await workbench.announced()).toBe("Income!D11 16,612");
  expect(await unsaved.count()).toBe(0);

  await workbench.type("Assumptions!D8", "25");
  await unsaved.waitFor();
  expect(await workbench.selection()).toBe("Assumptions!D9");
  expect(valueIn(await workbench.save(), "Income!D11")).toBeCloseTo(800 * 1.25 * 18 * 1.03);
  await unsaved.waitFor({ state: "detached" });

  await workbench.goTo("Debt!A1");
  await press("Control+z");
  await expect.poll(workbench.announced).toBe("Assumptions!D8 12.0%");
  await press("Control+y");
  await expect.poll(workbench.announced).toBe("Assumptions!D8 25.0%");
});

test("a formula with bad syntax stays to be corrected, and one can be built by pointing", async () => {
  const workbench = await start();
  await workbench.openFile("Small.xlsx", snapshotOf({ One: { A1: [2, 3] }, Two: { A1: 10 } }));
  await workbench.type("C1", "=A1+*B1");
  expect(await workbench.grid.getByRole("alert").innerText()).toMatch(/One!C1: The formula cannot be read/);
  expect([await workbench.selection(), await workbench.formulaBar.inputValue()]).toEqual(["One!C1", "=A1+*B1"]);
  await workbench.formulaBar.fill("=a1*b1");
  await press("Enter");

  await press("=", "ArrowUp", "+");
  await workbench.grid.getByRole("tab", { name: "Two" }).click();
  await workbench.grid
    .locator("canvas")
    .first()
    .click({ position: { x: 70, y: 30 } });
  await press("Enter");
  expect(await workbench.selection()).toBe("One!C3");
  expect(cellOf(await workbench.save(), "One!C2")).toMatchObject({ formula: "=C1+Two!A1", value: 16 });
});

test("the keyboard moves, pastes, copies formulas and deletes", async () => {
  const workbench = await start();
  await workbench.openFile("Small.xlsx", snapshotOf({ S: { C1: "=A1*B1", E1: "stays" } }));
  await workbench.goTo("A1");
  await page.evaluate(() => navigator.clipboard.writeText("2\t10%\n3\t20%\n4\t30%\n"));
  await press("Control+v");
  await expect.poll(workbench.announced).toBe("S!A1 2");
  await press("Control+ArrowRight", "Control+c", "ArrowDown", "Shift+ArrowDown", "Control+v");
  expect(await workbench.selection()).toBe("S!C2:C3");
  await workbench.goTo("A5");
  await press("7", "Tab", "8", "Enter");
  expect(await workbench.selection()).toBe("S!A6");
  await workbench.goTo("2:2");
  await press("Delete");
  const saved = await workbench.save();
  expect(cellOf(saved, "S!C3")).toMatchObject({ formula: "=A3*B3", value: 1.2 });
  expect(["A2", "C2", "E1", "A5", "B5"].map((cell) => valueIn(saved, `S!${cell}`))).toEqual([
    null,
    null,
    "stays",
    7,
    8,
  ]);
});

test("the grid repaints a result, leaves out what is hidden, and reaches a far cell", async () => {
  const workbench = await start();
  const red = { fontSize: 30, bold: true, numberFormat: "0;[Red]0" };
  const book = snapshotOf({
    S: {
      A1: [1, { formula: "=A1", style: red }, { value: 1, style: { fill: "#00FFFF" } }],
      CZ9000: { value: 1, style: { fill: "#FF00FF" } },
    },
    Secret: { A1: 1 },
  });
  const [first, second] = book.sheets;
  const sheets = [
    { ...first, columnLines: new Map([[2, { hidden: true }]]) },
    { ...second, visibility: "hidden" },
  ];
  await workbench.openFile("Looks.xlsx", { ...book, sheets });
  expect(await workbench.grid.getByRole("tab").count()).toBe(1);
  expect(await pixelsOf(page, 255, 0, 0)).toBe(0);
  await workbench.type("A1", "-8");
  await expect.poll(() => pixelsOf(page, 255, 0, 0)).toBeGreaterThan(50);
  expect(await pixelsOf(page, 0, 255, 255)).toBe(0);
  await workbench.goTo("CZ9000");
  await expect.poll(() => pixelsOf(page, 255, 0, 255)).toBeGreaterThan(500);
});

test("dragging a column's edge is an edit, and dragging cells is not", async () => {
  const workbench = await start();
  await workbench.openFile("Small.xlsx", snapshotOf({ S: { A1: [[1], [2]] } }));
  const { x, y } = await workbench.grid.locator("canvas").first().boundingBox();
  async function drag([fromX, fromY], [toX, toY]) {
    await page.mouse.move(x + fromX - 3, y + fromY);
    await page.mouse.move(x + fromX, y + fromY, { steps: 3 });
    await page.mouse.down();
    await page.mouse.move(x + toX, y + toY, { steps: 5 });
    await page.mouse.up();
  }
  await drag([80, 40], [300, 200]);
  await drag([114, 10], [182, 10]);
  const [sheet] = (await workbench.save()).sheets;
  expect(sheet.columnLines.get(0).size).toBeCloseTo(96, -1);
  expect([...sheet.rows.keys()]).toEqual([0, 1]);
});

test("unsaved work is lost neither to a bad file nor without a question", async () => {
  const workbench = await start();
  const question = page.getByRole("alertdialog");
  await workbench.type("TaxRate", "30");
  await workbench.choose("Broken.xlsx", new TextEncoder().encode("PK\u0003\u0004 cut short"));
  expect(await page.getByRole("alert").first().innerText()).toContain("Broken.xlsx");

  await workbench.choose("Other.csv", new TextEncoder().encode("a,b\n1,2\n"));
  await question.getByRole("button", { name: "Cancel" }).click();
  await workbench.header.getByText("Unsaved").waitFor();

  await workbench.header.getByRole("button", { name: "Sample" }).click();
  const saved = await workbench.downloaded(() => question.getByRole("button", { name: "Save", exact: true }).click());
  expect(valueIn(saved, "Assumptions!C16")).toBe(0.3);
  await expect.poll(workbench.selection).toBe("Assumptions!A1");
  await workbench.goTo("TaxRate");
  expect(await workbench.formulaBar.inputValue()).toBe("25%");
});

test("a dropped file opens", async () => {
  const workbench = await start();
  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(["Region,Sales\nNorth,12\n"], "Sales.csv"));
    return data;
  });
  await workbench.grid.dispatchEvent("drop", { dataTransfer });
  await workbench.header.getByText(/^Sales\./).waitFor();
  await expect.poll(workbench.announced).toMatch(/A1 Region$/);
});

test("a result that could not be recalculated is named, with a link to it", async () => {
  const workbench = await start();
  await workbench.openFile(
    "Linked.xlsx",
    snapshotOf({ S: { A1: 1 }, T: { B2: { formula: "=VENDORPRICE(S!A1)", value: 7 } } }),
  );
  await workbench.type("A1", "2");
  await workbench.grid.getByText("1 result could not be recalculated").click();
  await workbench.grid.getByRole("button", { name: "T!B2" }).click();
  expect(await workbench.announced()).toBe("T!B2 7");
});

test("the pane resizes down to 320 pixels, and goes under the grid in a narrow window", async () => {
  const workbench = await start({ colorScheme: "dark" });
  const pane = page.getByRole("region", { name: "Crossfoot" });
  const width = async () => Math.round((await pane.boundingBox()).width);
  const divider = page.getByRole("separator", { name: "Width of the pane" });
  await expect.poll(width).toBe(400);
  const { x } = await divider.boundingBox();
  await page.mouse.move(x + 2, 300);
  await page.mouse.down();
  await page.mouse.move(x - 98, 300, { steps: 2 });
  await page.mouse.up();
  await expect.poll(width).toBe(500);
  await divider.focus();
  await press(...Array(8).fill("ArrowRight"));
  await expect.poll(width).toBe(320);
  await page.getByLabel("API key").fill("half typed");

  await page.evaluate(axe.source);
  // Fluent steers the focus with hidden elements that pass it straight on, which axe takes for traps.
  const { violations } = await page.evaluate(() => window.axe.run({ exclude: ["[data-tabster-dummy]"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);

  await page.setViewportSize({ width: 360, height: 740 });
  await expect.poll(width).toBe(360);
  expect(await page.getByLabel("API key").inputValue()).toBe("half typed");
  const [above, below] = [await workbench.grid.boundingBox(), await pane.boundingBox()];
  expect(below).toMatchObject({ x: 0, width: 360 });
  expect(below.y).toBeGreaterThanOrEqual(above.y + above.height);
  expect(below.height).toBeGreaterThan(above.height);
});

test("Ctrl+S saves the formula bar's entry, Backspace takes one cell, and another program's text is only text", async () => {
  const workbench = await start();
  const rounded = { value: 200.912, style: { numberFormat: "0" } };
  await workbench.openFile("Small.xlsx", snapshotOf({ S: { A1: [rounded, 1, 2] } }));
  await workbench.goTo("B1:C1");
  await press("Backspace", "Enter");
  await workbench.goTo("A1");
  await press("Control+c", "ArrowDown", "Control+v", "ArrowDown");
  await page.evaluate(() => navigator.clipboard.writeText("201"));
  await press("Control+v", "ArrowDown");
  await workbench.formulaBar.fill("=1+*");
  await press("Control+s");
  await workbench.grid.getByRole("alert").waitFor();
  await workbench.formulaBar.fill("7");
  const saved = await workbench.downloaded(() => press("Control+s"));
  expect(["B1", "C1", "A2", "A3", "A4"].map((cell) => valueIn(saved, `S!${cell}`))).toEqual([null, 2, 200.912, 201, 7]);
});

test("in dark mode a blue input is drawn light", async () => {
  const workbench = await start({ colorScheme: "dark" });
  const input = { value: "████", style: { fontColor: "#0000FF", fontSize: 30 } };
  await workbench.openFile("Small.xlsx", snapshotOf({ S: { B2: input } }));
  await expect.poll(() => pixelsOf(page, 170, 170, 255)).toBeGreaterThan(100);
});
