import { expect, test } from "vitest";
import { paneTests } from "../support/pane-tests.ts";
import { call, calls } from "../support/script.ts";
import { pixelsOf } from "../support/workbench-page.ts";
import { snapshotOf } from "../support/workbooks.ts";

const start = paneTests();

const structure = (action, range, rest = {}) => call("edit_structure", { action, range, ...rest });
const filled = (value, fill) => ({ value, style: { fill } });

/** The workbench once the agent has made these calls, all approved. */
async function after(workbook, ...made) {
  const started = await start({ host: "workbench", workbook, speakers: { main: made.map((one) => calls(one)) } });
  await started.pane.send("Go ahead");
  await started.pane.decide("Approve all");
  await started.pane.idle();
  return { ...started, grid: started.page.getByRole("region", { name: "Workbook" }) };
}

test("the grid follows Crossfoot's changes to rows, merges, panes and sheets", async () => {
  const { page, grid, book } = await after(
    snapshotOf({
      Plan: { A1: [[filled("Title", "#00FFFF")], [filled(1, "#FF00FF")], ["=A2*2"]] },
      Old: { A1: 1 },
      Notes: {},
    }),
    structure("insert_rows", "Plan!3:4"),
    structure("hide", "Plan!2:4"),
    structure("merge", "Plan!A1:D1"),
    structure("freeze", "Plan!A2"),
    structure("rename_sheet", "Plan", { name: "Budget" }),
    structure("move_sheet", "Notes", { number: 1 }),
    structure("delete_sheet", "Old"),
  );
  const tabs = await grid
    .getByRole("tab")
    .evaluateAll((all) => all.map((tab) => tab.querySelector("span").textContent));
  expect([tabs, await book.selection()]).toEqual([["Notes", "Budget"], "Budget!A1"]);

  await expect.poll(() => pixelsOf(page, 255, 0, 255)).toBe(0);
  await book.type("A900", "far down");
  // Four cells wide, and still in sight.
  await expect.poll(() => pixelsOf(page, 0, 255, 255)).toBeGreaterThan(3 * 68 * 18);
  await grid.getByRole("textbox", { name: "Name box" }).fill("A5");
  await page.keyboard.press("Enter");
  expect(await grid.getByRole("textbox", { name: "Formula bar" }).inputValue()).toBe("=A2*2");
});

test("a chart and a conditional format show in the grid, and follow the user's typing", async () => {
  const { page, grid, book } = await after(
    snapshotOf({ Plan: { A1: ["Sales", 10, 20, 30] } }),
    call("set_rule", { range: "Plan!B1:D1", type: "highlight", formula: "=B1>50", colors: ["#FF00FF"] }),
    call("set_chart", { name: "Trend", type: "column", series: ["Plan!B1:D1"], at: "Plan!B4:H18" }),
  );
  await grid.getByRole("img", { name: /^Chart: / }).waitFor();
  const columns = () => pixelsOf(page, 0x44, 0x72, 0xc4);
  // The chart is in the page before it is painted.
  await expect.poll(columns).toBeGreaterThan(0);
  const before = await columns();
  expect(await pixelsOf(page, 255, 0, 255)).toBe(0);

  await book.type("D1", "3000");
  await expect.poll(() => pixelsOf(page, 255, 0, 255)).toBeGreaterThan(500);
  await expect.poll(columns).toBeLessThan(before * 0.7);
});
