import { describe, expect, test } from "vitest";
import { readTargets } from "../../../src/workbook/commit.ts";
import { Transaction } from "../../../src/workbook/transaction.ts";
import { startExcel } from "../../simulated-excel/start.ts";
import { rect } from "../../support/arbitrary-edits.ts";
import { area, cellOf, setCells, snapshotOf, valueIn } from "../../support/workbooks.ts";
import { change, stateOf, withFirstSheet } from "../state.ts";
import { inExcel } from "./in-excel.ts";

const rich = JSON.stringify([
  { text: "Pe", font: { bold: true } },
  { text: "ar", font: { color: "#FF0000" } },
]);
const note = { row: 1, column: 0, text: "Ripe", note: { width: 200, height: 80, visible: false } };
const link = { rect: rect("B2"), address: "https://example.com/pear", tip: "Source" };

const fruit = () =>
  withFirstSheet(
    snapshotOf({
      S: {
        A1: [
          ["Fruit", "Count", "Twice"],
          [{ value: "Pear", rich }, { value: 3, style: { italic: true } }, "=B2*2"],
          ["Apple", 1, "=B3*2"],
          ["Fig", 1, "=B4*2"],
        ],
      },
      T: { A1: "=S!B2" },
    }),
    { comments: [note], links: [link] },
  );

/** With what `stateOf` leaves out. */
const allOf = ({ snapshot }) => {
  const [sheet] = snapshot.sheets;
  const runs = [...sheet.rows].flatMap(([row, cells]) =>
    [...cells].flatMap(([column, cell]) => (cell.rich ? [[row, column, cell.rich]] : [])),
  );
  return { state: stateOf(snapshot), links: sheet.links, runs };
};
const lossesOf = async (workbook, edit) =>
  workbook.irreversible(new Transaction(await readTargets(workbook, [edit]), [edit]));

test("a deleted row comes back with its link, note and rich text", async () => {
  const { workbook, excel } = await startExcel(fruit(), { excelApi: "1.18" });
  const [before, edit] = [allOf(excel), { kind: "delete_lines", sheet: "S", axis: "rows", first: 1, last: 1 }];
  expect(await lossesOf(workbook, edit)).toEqual([
    expect.stringMatching(/but not any sparklines or outline levels/),
    expect.stringMatching(/the note on S!A2 in your name/),
  ]);
  const undo = await change(workbook, edit);
  expect(allOf(excel)).toMatchObject({ links: [], runs: [] });
  await change(workbook, ...undo);
  expect(allOf(excel)).toEqual(before);
});

test.each([
  ["1.18", []],
  ["1.14", [expect.stringMatching(/S!A2 has text in several fonts/)]],
])("under ExcelApi %s, overwritten rich text is restored or warned of", async (excelApi, losses) => {
  const { workbook, excel } = await startExcel(fruit(), { excelApi });
  const edit = setCells("S!A2", [["Plum"]]);
  expect(await lossesOf(workbook, edit)).toEqual(losses);
  await change(workbook, ...(await change(workbook, edit)));
  expect(cellOf(excel.snapshot, "S!A2")).toEqual({ value: "Pear", ...(losses.length === 0 && { rich }) });
});

test("rich text that reads as a formula is warned of, and comes back as plain text", async () => {
  const runs = JSON.stringify([
    { text: "=1", font: { bold: true } },
    { text: "+1", font: {} },
  ]);
  const given = snapshotOf({ S: { A1: { value: "=1+1", rich: runs } } });
  const { workbook, excel } = await startExcel(given, { excelApi: "1.18" });
  const edit = setCells("S!A1", [[1]]);
  expect(await lossesOf(workbook, edit)).toEqual([expect.stringMatching(/several fonts/)]);
  await change(workbook, ...(await change(workbook, edit)));
  expect(cellOf(excel.snapshot, "S!A1")).toEqual({ value: "=1+1" });
});

test("a link that goes with its cell's contents comes back with them", async () => {
  const { tool, excel } = await inExcel(fruit(), { unlinksEmptiedCells: true });
  const before = allOf(excel);
  await tool("edit_cells", { action: "clear", range: "S!B2" });
  expect(allOf(excel).links).toEqual([]);
  expect((await tool("undo")).status).toBe("done");
  expect(allOf(excel)).toEqual(before);
});

describe.each(["1.14", "1.18"])("under ExcelApi %s, Excel's own", (excelApi) => {
  test.each([
    ["sort", { action: "sort", range: "S!A1:C4", by: ["Fruit"] }, "Apply", { row: 3, column: 0 }, "B4", 1],
    ["move", { action: "move", range: "S!A2:C2", to: "S!E7" }, "MoveTo", { row: 6, column: 4 }, "F7", 3],
  ])("%s takes notes, links and rich text along, and back", async (_, input, call, to, linked, total) => {
    const { tool, excel, entries } = await inExcel(fruit(), { excelApi });
    const before = allOf(excel);
    expect((await tool("edit_cells", input)).text).not.toMatch(/WARNING|Error|Denied/);
    expect([excel.calls.includes(call), entries("card")[0].warnings]).toEqual([true, []]);
    expect(excel.snapshot.sheets[0].comments).toEqual([{ ...note, ...to }]);
    expect(allOf(excel)).toMatchObject({ links: [{ rect: rect(linked) }], runs: [[to.row, to.column, rich]] });
    expect(valueIn(excel.snapshot, "T!A1")).toBe(total);
    expect((await tool("undo")).status).toBe("done");
    expect(allOf(excel)).toEqual(before);
  });
});

test("a sort that Excel refuses leaves no rank behind", async () => {
  const { tool, excel } = await inExcel(fruit());
  const before = allOf(excel);
  excel.refuse("Range.sort");
  expect((await tool("edit_cells", { action: "sort", range: "S!A1:C4", by: ["Fruit"] })).status).toBe("failed");
  expect(allOf(excel)).toEqual(before);
});

test("undoing an insert does not ask, as deleting other empty rows does", async () => {
  const { tool, entries } = await inExcel(fruit());
  await tool("edit_structure", { action: "insert_rows", range: "S!9:9" });
  expect((await tool("undo")).status).toBe("done");
  expect(entries("card").map(({ warnings }) => warnings)).toEqual([[], []]);
});

test("a card mentions theme colours without asking", async () => {
  const given = snapshotOf({ S: { A1: [{ value: 1, style: { fill: "#4472C4" } }, 2] } });
  const { tool, entries } = await inExcel(given);
  for (const range of ["S!A1", "S!B1"]) await tool("format_range", { range, fill_color: "#FF0000" });
  expect(entries("card").map(({ notes, status }) => [notes, status])).toEqual([
    [[expect.stringMatching(/theme colour/)], "applied"],
    [[], "applied"],
  ]);
});

test("a black picture gives way to our own drawing", async () => {
  const { workbook, excel } = await startExcel(fruit());
  expect((await workbook.screenshot(area("S!A1:C4"))).drawnBy).toBe("excel");
  excel.quirks.image = "black";
  expect((await workbook.screenshot(area("S!A1:C4"))).drawnBy).toBe("crossfoot");
});
