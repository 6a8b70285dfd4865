import { describe, expect, test } from "vitest";
import { smallModel } from "../support/harness.ts";
import { call, calls, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { snapshotOf } from "../support/workbooks.ts";

describe("write_range", () => {
  test("fills the top-left formula as Excel would", async () => {
    const app = await harness();
    await app.tool("write_range", { range: "model!B6:C7", fill: "=B2/$B$2+SUM($B2:B2)" });
    expect((await app.cell("Model!C7")).formula).toBe("=C3/$B$2+SUM($B3:C3)");
  });

  test("leaves a cell for null and for a short row, and empties one for an empty string", async () => {
    const app = await harness();
    await app.tool("write_range", { range: "Model!A2", cells: [[null, "", 5], ["Outgoings"]] });
    expect(await Promise.all(["A2", "B2", "C2", "A3", "B3"].map((cell) => app.value(`Model!${cell}`)))).toEqual([
      "Revenue",
      null,
      5,
      "Outgoings",
      60,
    ]);
  });

  test("takes a unit such as $000 for the label that it is", async () => {
    const app = await harness();
    const { text } = await app.tool("write_range", { range: "Model!A6", cells: [["$000", "£000", "$500"]] });
    expect(text).toMatch(/looks like a number: Model!C6 "\$500"\./);
  });

  test("stores look-alikes as text, and says so on the card and in the result", async () => {
    const app = await harness();
    const row = ["007", "5%", "2027-03-31", "TRUE", "#N/A", "+1 555", "-note"];
    const { text } = await app.tool("write_range", { range: "Model!A6", cells: [row] });
    expect(await Promise.all(row.map((_, index) => app.value(`Model!${"ABCDEFG"[index]}6`)))).toEqual(row);
    expect(text).toMatch(/looks like a number: Model!A6 "007", Model!B6 "5%".*send a JSON number/);
    expect(text).toMatch(/looks like a date: Model!C6.*=DATE/);
    expect(app.entries("card")[0].notes).toHaveLength(4);
    expect(app.entries("card")[0].preview.rows[0].after).toBe('"007"');
  });

  test.each([
    [{ range: "Model!A1:B2", cells: [[1, 2, 3]] }, "is 2 by 2 (rows by columns), but cells is 1 by 3"],
    [{ range: "Model!A1" }, "exactly one of cells"],
    [{ range: "Model!A1", cells: [] }, "cells is empty"],
    [{ range: "Model!A:A", fill: "=1" }, "one write takes at most"],
    [{ range: "Model!XFD1", cells: [[1, 2]] }, "off the edge"],
    [{ range: "Modle!A1", cells: [[1]] }, "The sheets are: Model"],
    [{ range: "somewhere", cells: [[1]] }, "is not a range"],
  ])("refuses %j", async (input, cause) => {
    const app = await harness();
    expect(await app.tool("write_range", input)).toMatchObject({
      status: "failed",
      text: expect.stringContaining(cause),
    });
  });

  test("refuses the hidden part of a merge, and part of an array", async () => {
    const open = snapshotOf({
      Model: {
        A3: { formula: "={1,2}", value: 1, mode: "array", span: { rows: 1, columns: 2 } },
        B3: { value: 2, spilled: true },
      },
    });
    const app = await harness(
      {},
      { snapshot: { ...open, sheets: [{ ...open.sheets[0], merges: [{ top: 0, left: 0, bottom: 0, right: 2 }] }] } },
    );
    expect((await app.tool("write_range", { range: "B1", cells: [[1]] })).text).toContain(
      "inside the merged range A1:C1",
    );
    expect((await app.tool("write_range", { range: "B3", cells: [[1]] })).text).toContain("cannot change part of one");
  });

  test("folds equal results down a column, and names the other cells that moved", async () => {
    const app = await harness();
    expect((await app.tool("write_range", { range: "Model!E1:E90", fill: '=IF(ROW()=80,"hit","")' })).text).toMatch(
      /E1:E79: all ""\nE80.*: "hit"\nE81:E90: all ""/,
    );
    expect((await app.tool("write_range", { range: "Model!B2", cells: [[1]] })).text).toContain(
      '1 other cell changed value: Model!B4 ("Profit, Year 1") 40 → -59.',
    );
  });

  test("says whether formulas came out as the typed values that they replaced", async () => {
    const app = await harness();
    expect((await app.tool("write_range", { range: "Model!C2", cells: [["=B2*1.2"]] })).text).toContain(
      "Formulas replaced 1 typed value, and came out the same.",
    );
    expect((await app.tool("write_range", { range: "Model!B3:C3", fill: "=B2*0.6" })).text).toContain(
      'Formulas replaced 2 typed values, and 1 came out differently: Model!C3 ("Costs, Year 2") 70 → 72.',
    );
  });

  test("puts no neighbouring text before a text result", async () => {
    const app = await harness();
    expect((await app.tool("write_range", { range: "Model!D2", cells: [['="film"']] })).text).toContain('\nD2: "film"');
  });

  test("fills each row's last formula to the right", async () => {
    const app = await harness();
    const cells = [["Units", 10, "=B6*2"], [], ["Rate", 3], ["Due", "=B6*$B$8"]];
    await app.tool("write_range", { range: "Model!A6:E9", cells, fill_right: true });
    expect(await app.cell("Model!E9")).toMatchObject({ formula: "=E6*$B$8", value: 240 });
    expect(await app.value("Model!C8")).toBe(null);
    expect((await app.tool("write_range", { range: "Model!A6", cells, fill_right: true })).text).toContain(
      "needs the whole range",
    );
  });

  test("tells the model of a new error downstream", async () => {
    const app = await harness();
    expect((await app.tool("write_range", { range: "Model!B2", cells: [["n/a"]] })).text).toContain(
      "NEW ERROR VALUES: #VALUE! in Model!B4",
    );
  });
});

describe("format_range", () => {
  test("formats several areas, outlines only the edges, and clips whole columns", async () => {
    const app = await harness();
    await app.tool("format_range", { range: "Model!A1:C1,A4:C4", bold: true, font_color: "0000ff" });
    await app.tool("format_range", { range: "Model!A1:C4", border: "outline" });
    await app.tool("format_range", { range: "Model!B:B", number_format: "0.0" });
    expect((await app.cell("Model!C4")).style).toEqual({
      bold: true,
      fontColor: "#0000FF",
      borderBottom: { line: "thin" },
      borderRight: { line: "thin" },
    });
    expect((await app.cell("Model!B2")).style).toEqual({ numberFormat: "0.0" });
    expect(await app.cell("Model!B5")).toBeUndefined();
  });

  test("says how far whole columns were formatted, and takes no notice of a stray far cell", async () => {
    const snapshot = snapshotOf({ Model: { B2: [[1], [2]], XFD1048576: 1 }, Empty: {} });
    const app = await harness({}, { snapshot });
    const format = async (range) => (await app.tool("format_range", { range, bold: true })).text;
    expect(await format("Model!B:B")).toContain("Model!B:B was formatted only as far as it is in use, B1:B3.");
    expect(await format("Model!2:2")).toContain("in use, A2:B2.");
    expect(await format("Empty!B:B")).toMatch(/^Error: Empty!B:B is empty/);
    expect((await app.cell("Model!B3")).style).toEqual({ bold: true });
  });

  test("fits a column to results that the same card is about to produce", async () => {
    const fit = call("format_range", { range: "Model!E1", number_format: "#,##0.00", autofit: true });
    const app = await harness({ main: [calls(write("Model!E1", [["=B2*1e9"]]), fit)] });
    await app.ask("Go.");
    expect((await app.workbook.read()).sheets[0].columnLines.get(4).size).toBeGreaterThan(
      smallModel().sheets[0].defaultColumnWidth * 1.5,
    );
  });
});

test("whole columns can be sorted and filtered on a sheet with a stray far cell", async () => {
  const app = await harness({}, { snapshot: snapshotOf({ Model: { A1: [["Size"], [1], [2]], XFD1048576: 1 } }) });
  await app.tool("edit_cells", { action: "sort", range: "Model!A:A", by: ["A desc"] });
  await app.tool("edit_cells", { action: "filter", range: "Model!A:A", by: ["A"], values: [">1"] });
  const { rowLines } = (await app.workbook.read()).sheets[0];
  expect([(await app.cell("Model!A2")).value, [...rowLines.keys()]]).toEqual([2, [2]]);
});

test.each(["Model", "model", "a/b", "x".repeat(32), "'quoted'", "History", " "])(
  "create_sheet refuses the name %j",
  async (name) => {
    const app = await harness();
    expect((await app.tool("create_sheet", { name })).status).toBe("failed");
  },
);
