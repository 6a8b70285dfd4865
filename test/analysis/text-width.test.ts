import { describe, expect, test } from "vitest";
import { textWidth, wrapLines } from "../../src/analysis/font-metrics.ts";
import { fittedPieces, fittingWidth, isTooWide } from "../../src/analysis/text-width.ts";
import { area, snapshotOf } from "../support/workbooks.ts";

const CALIBRI = { name: "Calibri", size: 11, bold: false, italic: false };
const number = (value, numberFormat, more = {}) => ({ value, style: { numberFormat, ...more } });

function book(cells, settings = {}) {
  const snapshot = snapshotOf({ S: cells });
  return [snapshot, { ...snapshot.sheets[0], ...settings }];
}

test.each([
  ["Calibri", 11, 7],
  ["Arial", 10, 7],
  ["Arial", 11, 8],
  ["Calibri", 12, 8],
])("a digit of %s %d is %d pixels wide", (name, size, pixels) => {
  expect(textWidth("0", { ...CALIBRI, name, size })).toBe(pixels * 0.75);
});

test("an ideograph is a full em wide, and a combining accent adds nothing", () => {
  expect(textWidth("円", { ...CALIBRI, size: 12 })).toBe(12);
  expect(textWidth("e\u0301", CALIBRI)).toBe(textWidth("e", CALIBRI));
});

test("text wraps at spaces and line breaks, and inside a word that is too long", () => {
  expect(wrapLines("Net cash flow\n1234567890", CALIBRI, 44)).toEqual(["Net cash", "flow", "12345678", "90"]);
});

test.each([
  [1 / 3, "0.333333"],
  [12345678, "12345678"],
  [123456789, "1.23E+08"],
  [-1234.56789, "-1234.568"],
  [0.0000123456789, "1.235E-05"],
])("General shows %d as %s in a standard column", (value, text) => {
  expect(fittedPieces(snapshotOf({}), { value }, 48)).toEqual([{ kind: "text", text }]);
});

describe("isTooWide", () => {
  const wide = number(1234567, "#,##0.00");

  test.each([
    ["a formatted number wider than its column", wide, true],
    ["one that fits", number(123456, "#,##0"), false],
    ["one that its padding pushes over", number(123456, "_(#,##0_)_)_)"), true],
    ["one that its indent pushes over", number(123456, "#,##0", { indent: 2 }), true],
    ["one in a large font", number(123456, "#,##0", { fontSize: 18 }), true],
    ["a long date", number(46000, "d mmmm yyyy"), true],
    ["a General number, which shrinks", 123456789012, false],
    ["text, which overflows", "A label far longer than its column", false],
    ["a number that its format hides", number(1234567890123, ";;;"), false],
  ])("%s", (_name, cell, expected) => {
    expect(isTooWide(...book({ A1: cell }), 0, 0)).toBe(expected);
  });

  test("a merge lends its width, and a hidden column shows nothing", () => {
    expect(isTooWide(...book({ A1: wide }, { merges: [area("S!A1:B1")] }), 0, 0)).toBe(false);
    expect(isTooWide(...book({ A1: wide }, { columnLines: new Map([[0, { hidden: true }]]) }), 0, 0)).toBe(false);
  });
});

describe("fittingWidth", () => {
  test("is enough for the widest cell, and not much more", () => {
    const cells = { A1: number(5, "0"), A2: number(-1234567.8, "$#,##0.00_);($#,##0.00)") };
    const width = fittingWidth(...book(cells), 0);
    const tooWideAt = (size) => isTooWide(...book(cells, { columnLines: new Map([[0, { size }]]) }), 1, 0);
    expect([tooWideAt(width), tooWideAt(width * 0.85)]).toEqual([false, true]);
  });

  test("leaves out merged titles and rows outside the range", () => {
    const cells = { A1: "A long title across the top of the sheet", A2: "Sales" };
    const alone = fittingWidth(...book({ A2: "Sales" }), 0);
    expect(fittingWidth(...book(cells), 0)).toBeGreaterThan(alone * 4);
    expect(fittingWidth(...book(cells), 0, area("S!A2:C9"))).toBe(alone);
    expect(fittingWidth(...book(cells, { merges: [area("S!A1:D1")] }), 0)).toBe(alone);
  });
});
