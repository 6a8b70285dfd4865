import { describe, expect, test } from "vitest";
import { cornerOf } from "../../src/formula/address.ts";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { copy, pasteEdits } from "../../src/workbench/typing/clipboard.ts";
import { clearingEdits, typingEdits } from "../../src/workbench/typing/entry-edits.ts";
import { TypingHistory } from "../../src/workbench/typing/history.ts";
import { objection } from "../../src/workbench/typing/validation.ts";
import { applyAll } from "../../src/workbook/apply.ts";
import { area, cellOf, snapshotOf, valueIn } from "../support/workbooks.ts";

function book(cells, settings) {
  const snapshot = snapshotOf({ S: cells });
  return { ...snapshot, sheets: [{ ...snapshot.sheets[0], ...settings }] };
}
const rect = (address) => {
  const { top, left, bottom, right } = area(`S!${address}`);
  return { top, left, bottom, right };
};
const at = (address) => cornerOf(area(`S!${address}`));
const values = (snapshot, addresses) => addresses.split(" ").map((address) => valueIn(snapshot, `S!${address}`));
const pasted = (snapshot, address, source) =>
  applyAll(snapshot, pasteEdits(snapshot, area(`S!${address}`), source, snapshot.sheets[0]));
const table = (address, columns) => ({ name: "T", rect: rect(address), columns, hasHeader: true, hasTotals: false });

describe.each([
  ["a sheet's filter", { filter: { rect: rect("A1:B4"), columns: [{ offset: 0, values: ["1", "3"] }] } }],
  ["a table's filter", { tables: [table("A1:B4", ["n", "twice"])] }],
])("a row that %s hides", (_kind, filter) => {
  const rows = [["n", "twice"], ...[1, 2, 3].map((n) => [n, { formula: `=A${n + 1}*2`, value: n * 2 }])];
  const before = book({ A1: rows }, { rowLines: new Map([[2, { hidden: true }]]), ...filter });
  const [sheet] = before.sheets;

  test("is not deleted", () => {
    expect(values(applyAll(before, clearingEdits(before, [area("S!A2:A4")], sheet)), "A2 A3 A4")).toEqual([
      null,
      2,
      null,
    ]);
  });

  test("is not pasted over", () => {
    expect(values(pasted(before, "A2", "7\n8"), "A2 A3 A4")).toEqual([7, 2, 8]);
    expect(values(pasted(before, "A2:A4", "9"), "A2 A3 A4")).toEqual([9, 2, 9]);
  });

  test("is not copied, and the formulas after it keep to their own rows", () => {
    const copied = copy(before, area("S!A2:B4"), sheet);
    expect(copied.text).toBe("1\t2\n3\t6");
    expect(cellOf(pasted(before, "D8", copied), "S!E9").formula).toBe("=D9*2");
  });
});

test("a paste hides no value in a merge", () => {
  const before = book({}, { merges: [rect("A1:B1")] });
  expect(() => pasted(before, "A1", "1\t2")).toThrow("S!B1 is inside the merged cells A1:B1");
  expect(values(pasted(before, "A1:B1", "5"), "A1 B1")).toEqual([5, null]);
  expect(values(pasted(before, "A1", "5\t\t6"), "A1 B1 C1")).toEqual([5, null, 6]);
});

test("an unlocked cell of a protected sheet takes a percentage or a date, and a locked one nothing", async () => {
  const open = { value: null, style: { unlocked: true } };
  const workbook = await localWorkbook(book({ A1: [open, open] }, { protected: true }));
  const type = async (address, text) =>
    new TypingHistory(workbook).enter(typingEdits(await workbook.read(), at(address), text));
  await type("A1", "12%");
  await type("B1", "2027-03-04");
  expect(values(await workbook.read(), "A1 B1")).toEqual([0.12, 46450]);
  expect(cellOf(await workbook.read(), "S!A1").style.numberFormat).toBe("0%");
  await expect(type("C1", "12%")).rejects.toThrow(/locked|protected/);
});

describe("under a table", () => {
  const day = { value: 46450, style: { numberFormat: "dd/mm/yyyy" } };
  const rows = [["Day", "n", "twice"], ...[2, 3].map((row) => [day, row, `=B${row}*2`])];
  const setUp = (more = {}) =>
    localWorkbook(book({ A1: rows, E1: "=SUM(T[twice])", ...more }, { tables: [table("A1:C3", rows[0])] }));

  test("a typed row joins it, with its formats and formulas, until it is undone", async () => {
    const workbook = await setUp();
    const history = new TypingHistory(workbook);
    for (const [address, text] of Object.entries({ A4: "05/03/2027", B4: "10" }))
      await history.enter(typingEdits(await workbook.read(), at(address), text));
    expect(values(await workbook.read(), "A4 C4 E1")).toEqual([46451, 20, 30]);
    await history.undo();
    await history.undo();
    expect(workbook.hasUnsavedChanges).toBe(false);
  });

  test("pasted rows join it, but a total or a row that is in use does not", async () => {
    const bottomAfter = async (text, more) =>
      pasted(await (await setUp(more)).read(), "B4", text).sheets[0].tables[0].rect.bottom + 1;
    expect([
      await bottomAfter("1\n2"),
      await bottomAfter("=SUM(B2:B3)"),
      await bottomAfter("1", { A4: "Note" }),
    ]).toEqual([5, 3, 3]);
  });
});

describe("data validation", () => {
  async function objectionTo(text, rule) {
    const before = book({ A1: 5, A2: 7, D1: [["Low"], ["High"]] }, { validations: [{ rect: rect("B1:B2"), rule }] });
    return objection(await localWorkbook(before), before, at("B2"), typingEdits(before, at("B2"), text));
  }

  test.each([
    [{ type: "list", formulas: ['="Low, High,5%"'] }, ["High", "5%", ""], ["Medium", "5", "H*"]],
    [{ type: "list", formulas: ["=$D$1:$D$3"] }, ["Low", "=D2"], ["Medium"]],
    [{ type: "whole", operator: "between", formulas: ["=1", "=A1"] }, ["7"], ["8", "1.5", "two"]],
    [{ type: "date", operator: "greaterThan", formulas: ["=46450"] }, ["2027-03-05"], ["2027-03-04"]],
    [{ type: "textLength", operator: "lessThan", formulas: ["=3"] }, ["ab"], ["abc"]],
    [{ type: "custom", formulas: ["=MOD(B1,A1)=0"] }, ["14"], ["15", "x"]],
  ])("%j", async (rule, allowed, refused) => {
    for (const text of allowed) expect(await objectionTo(text, rule), text).toBeUndefined();
    for (const text of refused) expect(await objectionTo(text, rule), text).toMatchObject({ stops: true });
  });

  test("a rule that only warns lets the entry in, with its own message", async () => {
    const source = '<dataValidation showErrorMessage="1" errorStyle="warning"/>';
    expect(await objectionTo("x", { type: "list", formulas: ['="a,b"'], message: "Unusual.", source })).toEqual({
      message: "S!B2 has a validation rule that this entry breaks. Unusual.",
      stops: false,
    });
  });
});
