import { describe, expect, test } from "vitest";
import { formatRect } from "../../src/formula/address.ts";
import { copyFormula } from "../../src/formula/follow.ts";
import { positionsIn } from "../../src/formula/rect.ts";
import { moveEdits } from "../../src/tools/lowering/move.ts";
import { applyAll } from "../../src/workbook/apply.ts";
import { cellAt, withCells } from "../../src/workbook/cells.ts";
import { topLeft } from "../../src/workbook/shift/rules.ts";
import { fileOf } from "../files/xlsx/files.ts";
import { sessionOn } from "../files/xlsx/sessions.ts";
import { inExcel } from "../hosts/excel/in-excel.ts";
import { withFirstSheet } from "../hosts/state.ts";
import { rect } from "../support/arbitrary-edits.ts";
import { area, snapshotOf } from "../support/workbooks.ts";

const ruled = (range, formula) =>
  withFirstSheet(snapshotOf({ Data: { A1: 1, D4: 1 }, L: { A1: 1 } }), {
    validations: [{ rect: rect(range), rule: { type: "custom", formulas: [formula] } }],
    conditionalFormats: [{ rects: [rect(range)], type: "formula", formulas: [formula], style: { bold: true } }],
  });

/** The validations, then the conditional formats, of each sheet: a rectangle at a time, with its own formula. */
const rulesIn = ({ sheets }) => [
  sheets.flatMap((sheet) => sheet.validations.map(({ rect, rule }) => ({ sheet, rect, formula: rule.formulas[0] }))),
  sheets.flatMap((sheet) =>
    sheet.conditionalFormats.flatMap(({ rects, formulas }) =>
      rects.map((rect) => ({ sheet, rect, formula: copyFormula(formulas[0], topLeft(rects[0]), topLeft(rect)) })),
    ),
  ),
];

const listed = (snapshot) =>
  rulesIn(snapshot).map((rules) =>
    rules.map(({ sheet, rect, formula }) => `${sheet.name}!${formatRect(rect)} ${formula}`).sort(),
  );

/** Excel may hold one rule as several rectangles, which means the same. */
const byCell = (snapshot) =>
  rulesIn(snapshot).map((rules) =>
    rules
      .flatMap(({ sheet, rect, formula }) =>
        [...positionsIn(rect)].map(
          (at) => `${sheet.name} ${at.row} ${at.column} ${copyFormula(formula, topLeft(rect), at)}`,
        ),
      )
      .sort(),
  );

describe.each([
  ["its first row to another sheet", "=B2>1", "A2:D2", "L!A5", ["Data!C3:C4 =B3>1", "L!C5 =B5>1"]],
  ["all of it, with a mixed reference", "=$B2>1", "A1:D4", "F6", ["Data!H7:H9 =$G7>1"]],
  ["all of it, with its limit", "=C2>$A$1", "A1:D4", "L!B2", ["L!D3:D5 =D3>$B$2"]],
  ["its cells, without what they read", "=B2>$A$1", "C2:C4", "L!E1", ["L!E1:E3 =Data!B2>Data!$A$1"]],
  ["only what it reads", "=B2>1", "B2:B4", "F6", ["Data!C2:C4 =F6>1"]],
  ["one cell that it reads", "=B2>1", "B3", "F6", ["Data!C2 =B2>1", "Data!C3 =F6>1", "Data!C4 =B4>1"]],
  ["a row to the top left", "=B2>1", "B4:C4", "A1", ["Data!B1 =A1>1", "Data!C2:C3 =B2>1"]],
  ["one cell, left of what it reads", "=B2>1", "C4", "A6", ["Data!A6 =B4>1", "Data!C2:C3 =B2>1"]],
  ["a cell onto one that it reads", "=B2>1", "A1", "B2", ["Data!C2 =#REF!>1", "Data!C3:C4 =B3>1"]],
])("a rule on C2:C4, after moving %s,", (_, formula, from, to, rules) => {
  const move = { action: "move", range: `Data!${from}`, to };
  const [before, after] = [listed(ruled("C2:C4", formula)), [rules, rules]];

  test("is saved reading the same cells, and is undone after reopening", async () => {
    const text = formula.slice(1).replace(">", "&gt;");
    const first = await sessionOn(
      fileOf({
        rows: '<row r="1"><c r="A1"><v>1</v></c></row>',
        after: `<conditionalFormatting sqref="C2:C4"><cfRule type="expression" priority="1"><formula>${text}</formula></cfRule></conditionalFormatting>
          <dataValidations count="1"><dataValidation sqref="C2:C4" type="custom"><formula1>${text}</formula1></dataValidation></dataValidations>`,
      }),
    );
    await first.run("create_sheet", { name: "L" });
    await first.run("edit_cells", move);
    const second = await first.reopened();
    expect(listed(await second.workbook.read())).toEqual(after);
    await second.undo();
    expect(listed((await second.save()).snapshot)).toEqual(before);
  });

  test.each([false, true])("reads the same cells in Excel (which leaves rules behind: %s)", async (leavesRules) => {
    const { tool, excel } = await inExcel(ruled("C2:C4", formula), { leavesRules });
    expect((await tool("edit_cells", move)).status).toBe("done");
    expect(listed(excel.snapshot)).toEqual(after);
    expect((await tool("undo")).status).toBe("done");
    expect(byCell(excel.snapshot)).toEqual(byCell(ruled("C2:C4", formula)));
  });
});

test.each(["=B2", "=$B3+C$2", "=SUM($B$2:B3)", "=SUM(B2:C3,$D$4)", "=L!B2+Data!D4", "=COUNTIF(B:B,C3)"])(
  "in every cell, the rule %s follows a move as that formula does",
  (formula) => {
    const start = ruled("C3:E6", formula);
    const filled = (rect, text) =>
      [...positionsIn(rect)].map((at) => ({
        ...at,
        cell: { value: 0, formula: copyFormula(text, topLeft(rect), at) },
      }));
    const sheets = start.sheets.with(0, withCells(start.sheets[0], filled(rect("C3:E6"), formula)));
    for (const [from, to] of [
      ["Data!B2:D4", "Data!C4:E6"],
      ["Data!A1:F7", "L!B3:G9"],
      ["Data!D4", "Data!B2"],
      ["Data!B2:B9", "Data!H1:H8"],
      ["Data!A4:F4", "L!A2:F2"],
      ["L!B2:C3", "Data!D5:E6"],
    ]) {
      const after = applyAll({ ...start, sheets }, moveEdits({ ...start, sheets }, area(from), area(to)));
      const formulas = after.sheets.flatMap((sheet) =>
        [...positionsIn(rect("A1:J10"))].flatMap(({ row, column }) => {
          const text = cellAt(sheet, row, column)?.formula;
          return text ? `${sheet.name} ${row} ${column} ${text}` : [];
        }),
      );
      expect(byCell(after), `${from} to ${to}`).toEqual([formulas.sort(), formulas]);
    }
  },
);

test("a moved highlight keeps its priority, and a colour scale that is partly moved stays one scale", () => {
  const scale = { rects: [rect("C2:C9")], type: "colorScale", formulas: [], colors: ["#FFFFFF", "#FF0000"] };
  const start = ruled("C2:C4", "=$B2>1");
  const before = withFirstSheet(start, { conditionalFormats: [...start.sheets[0].conditionalFormats, scale] });
  const after = applyAll(before, moveEdits(before, area("Data!B2:C4"), area("Data!E2:F4")));
  expect(after.sheets[0].conditionalFormats.map(({ type, rects }) => `${type} ${rects.map(formatRect)}`)).toEqual([
    "formula F2:F4",
    "colorScale F2:F4,C5:C9",
  ]);
});
