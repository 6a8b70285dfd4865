import { expect, test } from "vitest";
import { inspectWorkbook } from "../../src/tools/inspect-workbook.ts";
import { traceDependencies } from "../../src/tools/trace-dependencies.ts";
import { area, snapshotOf } from "../support/workbooks.ts";

const snapshot = snapshotOf(
  { "My model": { A1: ["Rent", 5, "=B1*2"] }, Q1: { A1: "quarter" } },
  { names: [{ name: "Rent", formula: "='My model'!$B$1" }] },
);

async function call(tool, input, book = snapshot) {
  const formats = [];
  const read = async (options) => {
    formats.push(...(options.formats ?? []));
    return book;
  };
  const audit = async () => ({ findings: [], dismissed: [{}], coverage: { sheets: 2, formulas: 1, notScanned: [] } });
  const { text } = await tool.read(tool.input.parse(input), { workbook: { read }, examiner: { audit } });
  return { text, formats };
}

test.each([
  [{ scope: "sheet", sheet: "my model" }, "'My model'!A1:C1"],
  [{ scope: "sheet", sheet: "'My model'!", range: "", query: "" }, "'My model'!A1:C1"],
  [{ scope: "range", range: "My model" }, "'My model'!A1:C1"],
  [{ scope: "range", sheet: "My model", range: "B1" }, "'My model'!B1"],
  [{ scope: "range", sheet: "Q1", range: "My model!B1" }, "'My model'!B1"],
  [{ scope: "sheet", sheet: "My model!B1" }, "'My model'!B1"],
  [{ range: "Rent" }, "'My model'!B1"],
  [{ sheet: "Q1" }, "'Q1'!A1"],
])("reads %j with its formats", async (input, address) => {
  const { text, formats } = await call(inspectWorkbook, input);
  expect(text.startsWith(`${address}. `)).toBe(true);
  expect(formats).toEqual([area(address)]);
});

test.each([
  [{ scope: "sheet" }, 'The sheets are: "My model", "Q1"'],
  [{ scope: "sheet", sheet: "Nope" }, 'There is no sheet named "Nope"'],
  [{ scope: "range", range: "B1" }, "names no sheet"],
  [{ scope: "search" }, "needs a query"],
  [{ scope: "workbook", page: 2 }, "There is no page 2"],
])("explains what is wrong with %j", async (input, message) => {
  await expect(call(inspectWorkbook, input)).rejects.toThrow(message);
});

test("a search reads the formats of the texts that it finds, where the host has not", async () => {
  const bare = { ...snapshot, sheets: snapshot.sheets.map((sheet) => ({ ...sheet, formatsRead: [] })) };
  expect((await call(inspectWorkbook, { query: "quarter" }, bare)).formats).toEqual([area("Q1!A1")]);
});

test("findings say that some were dismissed", async () => {
  expect((await call(inspectWorkbook, { scope: "findings" })).text).toContain("1 finding that the user dismissed");
});

test("a trace takes a name for its range", async () => {
  const { text } = await call(traceDependencies, { range: "Rent", direction: "dependents" });
  expect(text).toContain(` 1. 'My model'!C1 ("Rent")=B1*2`);
});
