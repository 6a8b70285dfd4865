import { describe, expect, test } from "vitest";
import { readWorkbook } from "../../../src/files/xlsx/read.ts";
import { parseRect } from "../../../src/formula/address.ts";
import { localWorkbook, openLocalWorkbook } from "../../../src/hosts/local/local-workbook.ts";
import { invertAll } from "../../../src/workbook/transaction.ts";
import { fileOf, SHEET, unzip } from "../../files/xlsx/files.ts";
import { area, cellOf, setCells, snapshotOf, valueIn } from "../../support/workbooks.ts";

const ROWS = `<row r="1"><c r="A1"><v>2</v></c><c r="B1"><f>A1*3</f><v>6</v></c><c r="C1"><f>A1*[1]Rates!A1</f><v>9</v></c>
  <c r="D1" t="inlineStr"><is><r><rPr><b/></rPr><t>Rich</t></r></is></c></row>`;
const open = (description = { rows: ROWS }) => openLocalWorkbook(fileOf(description), "Model.xlsx");
const reopened = async (workbook) => readWorkbook(await workbook.save(), workbook.saveName);

test("saves recalculated results, and keeps one that it cannot reproduce for Excel to calculate", async () => {
  const workbook = await open();
  await workbook.apply([setCells("Data!A1", [[5]])]);
  expect(cellOf(await workbook.read(), "Data!C1")).toMatchObject({ value: 9, uncalculated: expect.any(String) });
  const snapshot = await reopened(workbook);
  expect(["A1", "B1", "C1"].map((cell) => valueIn(snapshot, `Data!${cell}`))).toEqual([5, 15, 9]);
  expect(unzip(await workbook.save())["xl/workbook.xml"]).toContain("fullCalcOnLoad");
});

test("calculates what was saved without a result, which is no change of the user's", async () => {
  const workbook = await open({ rows: "<row><c><f>1+2</f></c></row>" });
  expect(workbook.hasUnsavedChanges).toBe(false);
  expect(valueIn(await reopened(workbook), "Data!A1")).toBe(3);
});

test("an undone edit leaves the file as it was, even after a save", async () => {
  const workbook = await open();
  const edits = [setCells("Data!A1", [[1, 1, 1, 1]])];
  const inverse = invertAll(await workbook.read(), edits);
  await workbook.apply(edits);
  await workbook.save();
  await workbook.apply(inverse);
  expect(unzip(await workbook.save())).toEqual(unzip(fileOf({ rows: ROWS })));
});

test("a spill is saved with its cells, and they go when it shrinks", async () => {
  const workbook = await open();
  await workbook.apply([setCells("Data!A3", [["=SEQUENCE(A1+1)"]])]);
  const again = await openLocalWorkbook(await workbook.save(), "Model.xlsx");
  expect(cellOf(await again.read(), "Data!A5")).toEqual({ value: 3, spilled: true });
  await again.apply([setCells("Data!A1", [[1]])]);
  expect(unzip(await again.save())[SHEET]).toContain('ref="A3:A4"');
  expect(cellOf(await reopened(again), "Data!A5")).toBeUndefined();
});

test("a blocked spill is still one after a save, and spills once its way is clear", async () => {
  const workbook = await open();
  await workbook.apply([setCells("Data!A3", [["=SEQUENCE(2)"], ["in the way"]])]);
  const again = await openLocalWorkbook(await workbook.save(), "Model.xlsx");
  expect(valueIn(await again.read(), "Data!A3")).toEqual({ error: "#SPILL!" });
  await again.apply([setCells("Data!A4", [[null]])]);
  expect(valueIn(await again.read(), "Data!A4")).toBe(2);
});

test("the user's typing is announced as theirs, and is unsaved until a save", async () => {
  const workbook = await open();
  const events = [];
  workbook.subscribe((event) => events.push(event));
  await workbook.enter([setCells("Data!A1", [[3]])]);
  expect(events).toEqual([{ kind: "changed", by: "user", areas: [area("Data!A1")] }]);
  expect(workbook.hasUnsavedChanges).toBe(true);
  await workbook.save();
  expect(workbook.hasUnsavedChanges).toBe(false);
});

test("a workbook has a location once it is a file", async () => {
  const workbook = await localWorkbook(snapshotOf({ Data: {} }));
  expect(await workbook.location()).toBeUndefined();
  await workbook.save();
  expect(await workbook.location()).toBe("Test.xlsx");
  expect(await (await open()).location()).toBe("Model.xlsx");
});

test("a text file is saved as a workbook", async () => {
  const workbook = await openLocalWorkbook(Buffer.from("a,b\n=1,2"), "Sales.csv");
  expect(workbook.notes).toEqual([expect.stringContaining('"=1"'), expect.stringContaining("attach it")]);
  expect(workbook.saveName).toBe("Sales.xlsx");
  expect(cellOf(await reopened(workbook), "Sales!A2")).toEqual({ value: "=1" });
});

test("a renamed table column is followed by old formulas and found by new ones", async () => {
  const plain = snapshotOf({ Data: { A1: [["Price"], [4]], C1: "=SUM(Sales[Price])" } });
  const tables = [{ name: "Sales", rect: parseRect("A1:A2"), columns: ["Price"], hasHeader: true, hasTotals: false }];
  const workbook = await localWorkbook({ ...plain, sheets: [{ ...plain.sheets[0], tables }] });
  await workbook.apply([setCells("Data!A1", [["Cost"]]), setCells("Data!D1", [["=MAX(Sales[Cost])"]])]);
  expect(cellOf(await workbook.read(), "Data!D1")).toEqual({ formula: "=MAX(Sales[Cost])", value: 4 });
  await workbook.apply([setCells("Data!A2", [[7]])]);
  expect(cellOf(await workbook.read(), "Data!C1")).toEqual({ formula: "=SUM(Sales[Cost])", value: 7 });
});

test("undo puts back a formula of the file's that would be refused as new", async () => {
  const settings = `<definedNames><definedName name="Odd">ROUND(1)</definedName></definedNames>`;
  const workbook = await open({ settings });
  const [before, edits] = [await workbook.read(), [{ kind: "set_name", name: "Odd", definition: null }]];
  await workbook.apply(edits);
  await workbook.apply(invertAll(before, edits));
  expect((await workbook.read()).names).toEqual(before.names);
});

test("undo puts back a reference to a spill that an earlier delete had broken", async () => {
  const workbook = await localWorkbook(snapshotOf({ Data: { A1: "=SEQUENCE(1,2)", A3: "=SUM(A1#)" } }));
  const edits = [0, 1].map((row) => ({ kind: "delete_lines", sheet: "Data", axis: "rows", first: row, last: row }));
  const undo = invertAll(await workbook.read(), edits);
  await workbook.apply([...edits, ...undo]);
  expect(cellOf(await workbook.read(), "Data!A3")).toEqual({ formula: "=SUM(A1#)", value: 3 });
});

describe("what Excel would refuse changes nothing", () => {
  const rows = `<row r="1"><c r="A1"><f t="array" ref="A1:A2">{1;2}</f><v>1</v></c></row><row r="2"><c r="A2"><v>2</v></c></row>`;
  const addSheet = (sheet) => ({ kind: "add_sheet", sheet });
  const bold = (address) => ({ kind: "format", area: area(address), change: { bold: true } });

  test.each([
    [setCells("Data!A2", [[5]]), /A1:A2 is an array formula/],
    [setCells("Data!B1", [["=SUM(A1"]]), /Data!B1: .*"\(" open/],
    [setCells("Data!B1", [["=1+SUM(round(1))"]]), /Data!B1: .*ROUND 1 argument where it takes 2/],
    [{ kind: "set_name", name: "Half", definition: { formula: "=PI(2)" } }, /name Half: .*PI 1 argument/],
    [
      { kind: "set_validation", area: area("Data!B1"), rule: { type: "custom", formulas: ["=LEN( )"] } },
      /B1: .*LEN 0 arg/,
    ],
    [setCells("Data!B1", [["x".repeat(32_768)]]), /32,767/],
    [setCells("Data!XFD1", [[1, 2]]), /past the last cell/],
    [bold("Data!A:E"), /5,000,000 cells/],
    [addSheet("Q1/Q2"), /cannot name a sheet/],
    [{ kind: "remove_sheet", sheet: "Data" }, /only visible sheet/],
  ])("%#", async (edit, message) => {
    const workbook = await open({ rows });
    await expect(workbook.apply([setCells("Data!E5", [[1]]), edit])).rejects.toThrow(message);
    expect(workbook.hasUnsavedChanges).toBe(false);
  });

  test("under protection", async () => {
    const workbook = await open({
      after: '<sheetProtection sheet="1"/>',
      settings: '<workbookProtection lockStructure="1"/>',
    });
    await expect(workbook.apply([bold("Data!A1")])).rejects.toThrow(/sheet Data is protected. Unprotect/);
    await expect(workbook.apply([addSheet("New")])).rejects.toThrow(/workbook is protected. Unprotect/);
  });
});

test("undo puts back a saved formula that we would refuse, even after it has moved", async () => {
  const workbook = await open({ rows: '<row r="2"><c r="A2"><f>ROUND(B2)</f><v>1</v></c></row>' });
  await workbook.apply([{ kind: "insert_lines", sheet: "Data", axis: "rows", first: 0, last: 0 }]);
  const [before, edits] = [await workbook.read(), [setCells("Data!A3", [[5]])]];
  await workbook.apply(edits);
  await workbook.apply(invertAll(before, edits));
  expect(cellOf(await workbook.read(), "Data!A3").formula).toBe("=ROUND(B3)");
});
