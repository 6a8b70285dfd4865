import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { button } from "../support/pane-page.ts";
import { paneTests } from "../support/pane-tests.ts";
import { claim, misreadModel, reported, TAX_ADDED } from "../support/reviews.ts";
import { call, calls } from "../support/script.ts";
import { pixelsOf } from "../support/workbench-page.ts";
import { snapshotOf } from "../support/workbooks.ts";

const start = paneTests();

test("a review is estimated, read, exported and fixed through one card", async () => {
  const trial = call("inspect_workbook", { scope: "logic", assume: [{ range: "Model!B6:E6", value: "=B4-B5" }] });
  const loop = claim("Model!B2", "=B4", { severity: "warning", issue: "Sales should follow from profit." });
  const { page, pane, scripted } = await start({
    workbook: misreadModel(),
    speakers: { audit: [calls(trial), reported(TAX_ADDED, loop)] },
  });
  const view = await pane.show("Findings");
  await button(view, "Dismiss").click();
  await view.getByText("1 dismissed").waitFor();
  await button(view, "Dismissed (1)").click();
  await button(view, "Restore").click();
  await button(view, "Fix").waitFor();
  await button(view, /^Review$/).click();
  await view.getByText(/will read 1 section/).waitFor();
  await button(view, "Start review").click();
  await view.getByText("A language model read every section").waitFor();
  expect(JSON.stringify(scripted.requests.at(-1))).toContain("Net income = Profit - Tax");
  await view.getByText(/Unproved.*circular reference/).waitFor();
  expect([await pane.overflows(), await pane.accessibilityFaults()]).toEqual([0, []]);

  const [download] = await Promise.all([page.waitForEvent("download"), button(view, "Export page").click()]);
  expect(readFileSync(await download.path(), "utf8")).toContain("650 → 390");
  for (const box of await view.getByRole("checkbox").all()) await box.check();
  await button(view, "Fix 2 of 2").click();
  await pane.awaitedCard.getByText("1,082.3").waitFor();
  await pane.decide("Approve");
});

test("links reach far and hidden cells, and the map and the trace follow", async () => {
  const rows = Array.from({ length: 300 }, (_, row) => [`Line ${row}`, row]);
  rows[100][2] = { value: 1, style: { fill: "#00FFFF" } };
  rows[280][2] = { value: 2, style: { fill: "#FF00FF" } };
  const structure = (action, range) => calls(call("edit_structure", { action, range }));
  const { page, pane, book } = await start({
    host: "workbench",
    workbook: snapshotOf({ Front: { A1: ["Total", "=Long!B281+Long!B101"] }, Long: { A1: rows } }),
    speakers: { main: [structure("hide", "Long!100:103"), "Done.", structure("insert_rows", "Front!1:1")] },
  });
  await pane.send("Hide them");
  await pane.decide("Approve all");
  await pane.idle();
  const view = await pane.show("Map");
  const nameBox = page.getByRole("textbox", { name: "Name box" });
  await nameBox.fill("Front!B1");
  await nameBox.press("Enter");
  await view.getByRole("status", { name: "Selection" }).getByText("Front!B1").waitFor();
  await button(view, "Trace precedents").click();

  await view.getByRole("link", { name: "Long!B281" }).click();
  await expect.poll(() => pixelsOf(page, 255, 0, 255)).toBeGreaterThan(0);
  await view.getByRole("link", { name: "Long!B101" }).click();
  await page.getByText("They stay hidden in the workbook").waitFor();
  await expect.poll(() => pixelsOf(page, 0, 255, 255)).toBeGreaterThan(0);
  expect(await book.selection()).toBe("Long!B101");
  await expect.poll(() => view.getByRole("application").evaluate((map) => map.scrollTop)).toBeGreaterThan(500);

  await pane.show("Chat");
  await pane.send("Insert a row");
  await pane.card(/Insert.*Applied/).waitFor();
  await pane.show("Map");
  await view.getByRole("region", { name: "Precedents of Front!B2" }).waitFor();
});
