import { range } from "es-toolkit";
import { describe, expect, test } from "vitest";
import { compare } from "../../src/compare/compare.ts";
import { differs } from "../../src/compare/comparison.ts";
import { moveEdits } from "../../src/tools/lowering/move.ts";
import { calculated } from "../support/calculated.ts";
import { deleteColumns, deleteRows, forecast, insertColumns, insertRows, revised } from "../support/versions.ts";
import { area, setCells } from "../support/workbooks.ts";

function told(old, now, request = {}) {
  const { structure, changes } = compare(old, now, request);
  return [
    ...structure.map(({ description }) => description),
    ...changes.map(({ kind, old, new: now, before, after }) => `${kind} ${old} ${now} ${before} ${after}`),
  ];
}

const after = (...edits) => told(forecast(), revised(forecast(), ...edits));
const cut = (snapshot, from, to) => revised(snapshot, moveEdits(snapshot, area(from), area(to)));

test("a workbook does not differ from itself", () => {
  expect(differs(compare(forecast(), forecast()))).toBe(false);
});

describe("a formula that only followed has not changed", () => {
  test("inserted lines, with what was put in them", () => {
    expect(
      after(insertRows("Model", 4), setCells("Model!A4", [["Wages", -5, -6, -7]]), insertColumns("Inputs", 1, 2)),
    ).toEqual(["Blank columns A:B of Inputs inserted", "Row 4 of Model inserted (Wages)"]);
  });

  test("deleted lines, though it now shows #REF!", () => {
    expect(after(deleteRows("Model", 4), deleteColumns("Model", 3))).toEqual([
      "Column C of Model deleted (2031)",
      "Row 4 of Model deleted (Premises)",
    ]);
  });

  test("a renamed and reordered sheet", () => {
    const edits = [
      { kind: "rename_sheet", sheet: "Inputs", name: "Ann's inputs" },
      { kind: "set_sheet", sheet: "Model", change: { position: 0 } },
    ];
    expect(after(edits)).toEqual(["Sheet Inputs renamed 'Ann''s inputs'", expect.stringMatching(/^Sheet .* moved/)]);
  });

  test("two sheets that exchanged names", () => {
    const rename = (sheet, name) => ({ kind: "rename_sheet", sheet, name });
    expect(after(rename("Inputs", "X"), rename("Model", "Inputs"), rename("X", "Model"))).toEqual([
      "Sheet Inputs renamed Model",
      "Sheet Model renamed Inputs",
    ]);
  });

  test("a moved row", () => {
    const moved = revised(
      cut(revised(forecast(), insertRows("Inputs", 6)), "Inputs!A1:B1", "Inputs!A6:B6"),
      deleteRows("Inputs", 1),
    );
    expect(told(forecast(), moved)).toEqual(["Row 1 of Inputs moved to row 5 (Price)"]);
  });

  test("a block that was cut and pasted", () => {
    expect(told(forecast(), cut(forecast(), "Inputs!A4:B5", "Inputs!E1:F2"))).toEqual([
      "Cells A4:B5 of Inputs moved to E1:F2 (Cost share, Tax rate)",
    ]);
  });

  test("a side block that was pushed along, less a blank line", () => {
    const version = (top, last) =>
      calculated({
        S: {
          A1: range(12).map((index) => [`Line ${index}`, index + 0.5, index + 0.25]),
          [`F${top}`]: [
            ["Rate", 0.1],
            ["Years", 5],
          ],
          [`F${last}`]: [
            ["Value", `=G${top}*G${top + 1}`],
            ["Share", `=G${last}/4`],
          ],
        },
      });
    expect(told(version(2, 5), version(7, 9))).toEqual([
      "Cells F2:G3 of S moved to F7:G8 (Rate, Years)",
      "Cells F5:G6 of S moved to F9:G10 (Value, Share)",
    ]);
  });

  test("a renamed name", () => {
    const version = (name) =>
      calculated({ S: { A1: ["Rate", 5, `=${name}*2`] } }, { names: [{ name, formula: "=S!$B$1" }] });
    expect(told(version("Rate"), version("Yield"))).toEqual(["name Rate Yield Rate Yield"]);
  });

  test("a renamed column of a table", () => {
    const table = { name: "Sales", rect: area("S!A1:B3"), columns: ["Item", "Sum"], hasHeader: true, hasTotals: false };
    const plain = calculated({
      S: {
        A1: [
          ["Item", "Sum"],
          ["Tea", 1],
          ["Jam", 2],
        ],
      },
    });
    const old = revised(
      { ...plain, sheets: [{ ...plain.sheets[0], tables: [table] }] },
      setCells("S!D5", [["=SUM(Sales[Sum])"]]),
    );
    expect(told(old, revised(old, setCells("S!B1", [["Amount"]])))).toEqual(["label S!B1 S!B1 Sum Amount"]);
  });
});

test("a formula that was left behind by a move has changed", () => {
  expect(after(insertRows("Inputs", 1), setCells("Model!B2", [["=Inputs!B1*Inputs!B2"]]))).toEqual([
    "Blank row 1 of Inputs inserted",
    "formula Model!B2 Model!B2 =Inputs!B1*Inputs!B2 =Inputs!B1*Inputs!B2",
  ]);
});

test("a later start date moves no column", () => {
  expect(after(setCells("Model!B1", [[2031, 2032, 2033]])).map((line) => line.split(" ")[0])).toEqual([
    "input",
    "input",
    "input",
  ]);
});

describe("a list", () => {
  const records = range(12).map((index) => [
    `Order ${(index * 5) % 12}`,
    index % 2 ? "North" : "South",
    100 + ((index * 7) % 12),
  ]);
  const list = (rows, beside = {}) =>
    calculated({
      Sales: {
        A1: [["Order", "Region", "Amount", "Gross"], ...rows.map((row, index) => [...row, `=C${index + 2}*1.2`])],
        [`B${rows.length + 3}`]: ["Total", `=SUM(C2:C${rows.length + 1})`],
        ...beside,
      },
    });
  const byAmount = records.toSorted((a, b) => Number(b[2]) - Number(a[2]));

  test("is sorted in one change", () => {
    expect(told(list(records), list(byAmount))).toEqual(["Rows 2:13 of Sales sorted by Amount, descending"]);
  });

  test("shows the records that were edited, added and removed as it was sorted", () => {
    const rows = byAmount
      .map((row) => (row[0] === "Order 5" ? [row[0], "West", row[2]] : row))
      .toSpliced(2, 1)
      .toSpliced(6, 0, ["Order 99", "East", 1]);
    expect(told(list(records), list(rows))).toEqual([
      expect.stringMatching(/^Rows 2:13 of Sales (sorted|put)/),
      "Row 5 of Sales deleted (Order 3)",
      "Row 8 of Sales inserted (Order 99)",
      "label Sales!B3 Sales!B5 North West",
    ]);
  });

  test("leaves the summary that stands beside it", () => {
    const beside = {
      F3: [
        ["North", "=SUMIF(B:B,F3,C:C)"],
        ["South", "=SUMIF(B:B,F4,C:C)"],
      ],
    };
    expect(told(list(records, beside), list(byAmount, beside))).toEqual([
      "Rows 2:13 of Sales sorted by Amount, descending",
    ]);
  });

  test("is matched by the key that is given", () => {
    const version = (rows) => calculated({ S: { A1: [["Id", "Name", "Town"], ...rows] } });
    const old = version([
      [1, "Ann", "Ely"],
      [2, "Bob", "Rye"],
      [3, "Cy", "Wem"],
      [4, "Di", "Ayr"],
    ]);
    const now = version([
      [1, "Ann", "Ely"],
      [7, "Bob", "Rye"],
      [3, "Cy", "Wem"],
      [4, "Di", "Ayr"],
    ]);
    expect(told(old, now)).toEqual(["input S!A3 S!A3 2 7"]);
    expect(told(old, now, { keys: ["S!A:A"] })).toEqual(["Row 3 of S deleted (Bob)", "Row 3 of S inserted (Bob)"]);
  });

  test("that was replaced by next month's is told as that, and not field by field", () => {
    const version = (first) =>
      calculated({
        S: {
          A1: [["Day", "Order", "Amount"], ...range(first, first + 9).map((day) => [day, `Order ${day}`, day * 1.5])],
        },
      });
    expect(told(version(1), version(31))).toEqual([
      expect.stringMatching(/^Rows 2:10 of S deleted/),
      expect.stringMatching(/^Rows 2:10 of S inserted/),
    ]);
  });

  test("that has grown at its end is one change", () => {
    const version = (rows) => calculated({ S: { A1: [["Order", "Region", "Amount"], ...rows] } });
    expect(told(version(records.slice(0, 8)), version(records))).toEqual([
      expect.stringMatching(/^Rows 10:13 of S inserted/),
    ]);
  });
});

describe("unrelated workbooks", () => {
  const words = (stem) => calculated({ Sheet1: { A1: range(10).map((index) => [`${stem} ${index}`, index]) } });

  test("are called so, and not compared", () => {
    expect(compare(words("Pupil"), words("Tariff"))).toMatchObject({ unrelated: true, changes: [], structure: [] });
  });

  test("are not a template and the model that fills it in, nor two cells that differ", () => {
    expect(compare(calculated({ S: { A1: 1 } }), calculated({ S: { A1: 2 } })).unrelated).toBe(false);
    const template = calculated({ Sheet1: { A1: range(10).map((index) => [`Pupil ${index}`]) } });
    expect(compare(template, words("Pupil")).unrelated).toBe(false);
  });
});
