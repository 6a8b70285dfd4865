import { describe, expect, test } from "vitest";
import { copy, pasteEdits } from "../../src/workbench/typing/clipboard.ts";
import { isPointing, pointAt } from "../../src/workbench/typing/draft.ts";
import { entryText, parseEntry } from "../../src/workbench/typing/entry.ts";
import { clearingEdits } from "../../src/workbench/typing/entry-edits.ts";
import { applyAll } from "../../src/workbook/apply.ts";
import { area, cellOf, snapshotOf, valueIn } from "../support/workbooks.ts";

describe("typing", () => {
  test.each([
    ["1,200", 1200, "#,##0"],
    ["(500)", -500, undefined],
    ["12.5%", 0.125, "0.00%"],
    ["2027-03-04", 46450, expect.stringMatching(/yy/)],
    ["true", true, undefined],
    ["#n/a", { error: "#N/A" }, undefined],
    ["'007", "007", undefined],
    ["'=A1", "=A1", undefined],
    ["- a note", "- a note", undefined],
    ["", null, undefined],
  ])("%j is entered as %j", (text, value, numberFormat) => {
    expect(parseEntry(text, undefined, false)).toEqual({ content: { value }, numberFormat });
  });

  test.each([
    ["=sum(a1:a3", "=SUM(A1:A3)"],
    ["+b2*2", "=+B2*2"],
    ['=if(a1,"keep (this",false)', '=IF(A1,"keep (this",FALSE)'],
    ["='my sheet'!$a1:b$2", "='my sheet'!$A1:B$2"],
  ])("%s becomes the formula %s", (text, formula) => {
    expect(parseEntry(text, undefined, false).content).toEqual({ formula });
  });

  test("the cell's format decides, and is kept", () => {
    expect(parseEntry("30", { numberFormat: "0.0%" }, false)).toEqual({ content: { value: 0.3 } });
    expect(parseEntry("007", { numberFormat: "@" }, false)).toEqual({ content: { value: "007" } });
    expect(parseEntry("5%", { numberFormat: "0.000" }, false)).toEqual({ content: { value: 0.05 } });
  });

  test.each([
    ["dd/mm/yyyy", "05/06/2027", "2027-06-05"],
    ["d\\.m\\.yy", "5/6/27", "2027-06-05"],
    ["dd/mm/yyyy", "25/12/2027", "2027-12-25"],
    ["m/d/yyyy", "05/06/2027", "2027-05-06"],
    ["d-mmm-yy", "05/06/2027", "2027-05-06"],
    ["yyyy-mm-dd", "05/06/2027", "2027-05-06"],
    [undefined, "25/12/2027", "2027-12-25"],
    [undefined, "05.06.2027", "2027-06-05"],
  ])("in a cell formatted %s, %s is %s", (numberFormat, text, date) => {
    expect(parseEntry(text, { numberFormat }, false).content).toEqual(parseEntry(date, undefined, false).content);
  });

  test("a date under one that has the day first has it first too, and is shown so", () => {
    const above = { numberFormat: "dd/mm/yyyy" };
    expect(parseEntry("04/03/2027", undefined, false, above)).toEqual({ content: { value: 46450 }, ...above });
  });

  test("a date counts from 1904 where the workbook does", () => {
    expect(parseEntry("1904-01-03", undefined, true).content).toEqual({ value: 2 });
  });

  test.each(["=1+*2", "=SUM(1;2)", '="open', "=(1))", `="${"x".repeat(256)}"`])("%s is refused", (text) => {
    expect(() => parseEntry(text, undefined, false)).toThrow(/keep it as text/);
  });

  test.each([
    [{ value: 0.075, style: { numberFormat: "0%" } }, "7.5%"],
    [{ value: 46450.5, style: { numberFormat: "mmm-yy" } }, "2027-03-04 12:00:00"],
    [{ value: 1.5e-9 }, "1.5E-9"],
    [{ value: "007" }, "'007"],
    [{ value: "=1+*" }, "'=1+*"],
    [{ value: "'tis" }, "''tis"],
    [{ value: "Sales" }, "Sales"],
    [{ value: false }, "FALSE"],
  ])("the formula bar shows %j as %s, which enters it again", (cell, text) => {
    expect(entryText(cell, false)).toBe(text);
    expect(parseEntry(text, cell.style, false).content).toEqual({ value: cell.value });
  });
});

test("pointing follows an operator, replaces itself, and names another sheet", () => {
  const draft = (text) => ({ cell: { sheet: "S", row: 0, column: 0 }, text, keepsArrows: false });
  expect(["=", "=A1*", "=A1", '="a+', "total:"].map((text) => isPointing(draft(text)))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
  expect(pointAt(pointAt(draft("=1+"), area("S!B2")), area("Cash flow!C3:D3")).text).toBe("=1+'Cash flow'!C3:D3");
});

describe("the clipboard", () => {
  const pasted = (snapshot, address, source) =>
    applyAll(snapshot, pasteEdits(snapshot, area(address), source, snapshot.sheets[0]));

  test("text from another spreadsheet is typed cell by cell", () => {
    const after = pasted(snapshotOf({ S: {} }), "S!B2", '"two\nlines ""quoted"""\t5%\r\n5" pipe\t=B2\r\n');
    expect(["B2", "C2", "B3", "B4"].map((cell) => valueIn(after, `S!${cell}`))).toEqual([
      'two\nlines "quoted"',
      0.05,
      '5" pipe',
      null,
    ]);
    expect([cellOf(after, "S!C2").style, cellOf(after, "S!C3").formula]).toEqual([{ numberFormat: "0%" }, "=B2"]);
  });

  test("the grid's own copy keeps exact values and text, shifts formulas and repeats over the selection", () => {
    const cells = [[{ value: 1.2345, style: { numberFormat: "0.0" } }], ["007"], [{ formula: "=A1*$A$1", value: 2 }]];
    const before = snapshotOf({ S: { A1: cells } });
    const copied = copy(before, area("S!A1:A3"), before.sheets[0]);
    const after = pasted(before, "S!B1:C3", copied);
    expect(copied.text).toBe("1.2\n007\n2");
    expect([valueIn(after, "S!C1"), valueIn(after, "S!C2"), cellOf(after, "S!C3").formula]).toEqual([
      1.2345,
      "007",
      "=C1*$A$1",
    ]);
  });

  test("copied dates and percentages keep their number formats", () => {
    const cells = ["d mmm yy", "0.0%"].map((numberFormat) => ({ value: 1, style: { numberFormat } }));
    const before = snapshotOf({ S: { A1: cells } });
    const after = pasted(before, "S!A2", copy(before, area("S!A1:B1"), before.sheets[0]));
    expect([cellOf(after, "S!A2"), cellOf(after, "S!B2")]).toEqual(cells);
  });

  test("a copied spill leaves room for its formula to spill again", () => {
    const before = snapshotOf({
      S: {
        A1: [
          { formula: "={1,2}", value: 1, span: { rows: 1, columns: 2 } },
          { value: 2, spilled: true },
        ],
      },
    });
    const copied = copy(before, area("S!1:1"), before.sheets[0]);
    const after = pasted(before, "S!A3", copied);
    expect([cellOf(after, "S!A3").formula, cellOf(after, "S!B3")]).toEqual(["={1,2}", undefined]);
  });

  test("a cell's own quotation marks swallow no other cell", () => {
    const after = pasted(snapshotOf({ S: {} }), "S!A1", '"Big" deal\t1\n"open\t2\n');
    expect(["A1", "B1", "A2", "B2"].map((cell) => valueIn(after, `S!${cell}`))).toEqual(['"Big" deal', 1, '"open', 2]);
  });

  test("a bad formula or the sheet's edge refuses the whole paste", () => {
    expect(() => pasted(snapshotOf({ S: {} }), "S!A1", "1\t=1+*2")).toThrow(/^S!B1: /);
    expect(() => pasted(snapshotOf({ S: {} }), "S!XFD1", "1\t2")).toThrow(/edge of the sheet/);
  });
});

test("clearing a whole sheet touches only its filled cells", () => {
  const snapshot = snapshotOf({ S: { A1: [1, "=A1"], XFD1048576: 2 } });
  const edits = clearingEdits(snapshot, [area("S!A:XFD")], snapshot.sheets[0]);
  expect(edits.map((edit) => edit.area)).toEqual([area("S!A1:B1"), area("S!XFD1048576")]);
});
