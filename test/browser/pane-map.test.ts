import { expect, test } from "vitest";
import { button } from "../support/pane-page.ts";
import { HOSTS, paneTests } from "../support/pane-tests.ts";
import { snapshotOf } from "../support/workbooks.ts";

const start = paneTests();

test.each(HOSTS)("on the %s host, the map and the trace select cells, with no model", async (host) => {
  const { page, pane, book } = await start({ host, model: "none" });
  const view = await pane.show("Map");
  await view.getByLabel("Sheet", { exact: true }).selectOption("Profit and loss");
  const picture = view.getByRole("application").locator("svg");
  const { width, height } = await picture.boundingBox();
  await picture.click({ position: { x: width / 2, y: (height * 2.5) / 4 } });
  await expect.poll(book.selection).toBe("Profit and loss!B3");
  const readout = view.getByRole("status", { name: "Selection" });
  await readout.getByText("=B2*Inputs!$B$1").waitFor();
  await page.keyboard.press("ArrowRight");
  await readout.getByText("=C2*Inputs!$B$1").waitFor();

  await button(view, "Trace precedents").click();
  const tree = view.getByRole("region", { name: "Precedents of 'Profit and loss'!C3" });
  const price = tree.getByRole("listitem").filter({ hasText: "Price" });
  await expect.poll(() => tree.innerText()).toMatch(/Revenue.*3000.*Units.*150/s);
  await price.getByRole("link", { name: "Inputs!B1" }).click();
  await expect.poll(book.selection).toBe("Inputs!B1");

  await book.type("Inputs!B1", "30");
  await tree.getByText("4500").waitFor();
  await button(tree, /^Branches of/).click();
  expect(await price.count()).toBe(0);
});

test("the map marks findings, and pages through a long sheet", async () => {
  const rows = Array.from({ length: 200 }, (_, row) => [`Line ${row}`, row, row === 150 ? "=1/0" : `=B${row + 1}*2`]);
  const { pane, book } = await start({ model: "none", workbook: snapshotOf({ Long: { A1: rows } }) });
  const view = await pane.show("Map");
  await view.getByText("Showing rows 1 to 120. The last is 200").waitFor();
  await button(view, "Later rows").click();
  await view.locator("[data-findings] rect").first().click();
  await expect.poll(book.selection).toBe("Long!C151");
  await view.getByRole("status", { name: "Selection" }).getByText("#DIV/0!").nth(1).waitFor();
});
