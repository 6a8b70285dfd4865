import { PLAIN_CHART } from "../../../workbook/charts.ts";
import { carried } from "../../../workbook/edits/carry.ts";
import { PRINT_AREA, PRINT_TITLES } from "../../../workbook/page.ts";
import type { ConditionalFormat, ValidationRule } from "../../../workbook/rules.ts";
import { expectSame, type Scratch } from "./scratch.ts";

const values = (...given: (string | number)[]) => given.map((value) => ({ value }));

/** The contract for structure and objects. Lines move only below and beside the cells that other checks use. */
export const OBJECT_CONTRACT: Readonly<Record<string, (scratch: Scratch) => Promise<void>>> = {
  async "references follow inserted rows, and come back with deleted ones"(scratch) {
    const rows = { sheet: scratch.name, axis: "rows", first: 120, last: 120 } as const;
    const formulas = async (address: string) => (await scratch.cells(address)).map(({ formula }) => formula);
    await scratch.change(
      scratch.set("A120:B122", ...values(1), { formula: "=A121" }, ...values("007"), null, {
        formula: "=SUM(A120:A121)",
      }),
      scratch.format("A120", { bold: true }),
    );
    const uninsert = await scratch.change({ kind: "insert_lines", ...rows });
    expectSame(await formulas("A123"), ["=SUM(A120:A122)"]);
    await scratch.change(...uninsert);
    const undelete = await scratch.change({ kind: "delete_lines", ...rows });
    expectSame(await formulas("B120"), ["=#REF!"]);
    await scratch.change(...undelete);
    expectSame(await formulas("A120:B122"), [null, "=A121", null, null, "=SUM(A120:A121)", null]);
    const [restored] = await scratch.cells("A121");
    expectSame([restored?.value, restored?.style?.bold], ["007", null]);
  },

  async "lines are hidden, sized and grouped"(scratch) {
    const rows = { sheet: scratch.name, axis: "rows", first: 50, last: 51 } as const;
    await scratch.thereAndBack(
      { kind: "set_lines", ...rows, change: { height: 30 } },
      { kind: "set_lines", ...rows, axis: "columns", change: { hidden: true } },
    );
    await scratch.change(...(await scratch.change({ kind: "group_lines", ...rows, by: 1 })));
  },

  async "cells are sorted and moved, and undone"(scratch) {
    await scratch.change(scratch.set("A110:B111", ...values("b", 1, "a", 2)));
    const [from, to] = [scratch.area("A110:B111"), scratch.area("D110:E111")];
    const sort = carried([scratch.set("A110:B111", ...values("a", 2, "b", 1))], { from, to: from, order: [1, 0] });
    const blanks = Array.from({ length: 4 }, () => ({ value: null }));
    const move = carried([scratch.set("A110:B111", ...blanks), scratch.set("D110:E111", ...values("a", 2, "b", 1))], {
      from,
      to,
    });
    const [unsort, unmove] = [await scratch.change(...sort), await scratch.change(...move)];
    expectSame(await scratch.values("D110:E111"), ["a", 2, "b", 1]);
    await scratch.change(...unmove, ...unsort);
    expectSame(await scratch.values("A110:B111"), ["b", 1, "a", 2]);
  },

  "panes are frozen, and cells merged": (scratch) =>
    scratch.thereAndBack(
      { kind: "set_sheet", sheet: scratch.name, change: { frozen: { rows: 2, columns: 1 }, gridlines: false } },
      { kind: "set_sheet", sheet: scratch.name, change: { frozen: { rows: 1, columns: 0 } } },
      { kind: "set_merge", area: scratch.area("A54:C55"), merged: true },
    ),

  "pages are set up": (scratch) =>
    scratch.thereAndBack(
      { kind: "set_page", sheet: scratch.name, change: { landscape: true, paper: 8, zoom: { wide: 1, tall: 0 } } },
      { kind: "set_page", sheet: scratch.name, change: { rowBreaks: [20], centerFooter: "R&&D, page &P" } },
      { kind: "set_page", sheet: scratch.name, change: { zoom: 80, columnBreaks: [4] } },
    ),

  "a print area and titles are names of their sheet": (scratch) =>
    scratch.thereAndBack(
      {
        kind: "set_name",
        sheet: scratch.name,
        name: PRINT_AREA,
        definition: { formula: scratch.reference("$A$1:$F$40") },
      },
      {
        kind: "set_name",
        sheet: scratch.name,
        name: PRINT_TITLES,
        definition: { formula: scratch.reference("$1:$2") },
      },
      {
        kind: "set_name",
        sheet: scratch.name,
        name: PRINT_TITLES,
        definition: { formula: scratch.reference("$A:$A") },
      },
    ),

  "a name is defined and redefined": (scratch) =>
    scratch.thereAndBack(
      { kind: "set_name", sheet: scratch.name, name: "Checked", definition: { formula: scratch.reference("$A$1") } },
      { kind: "set_name", sheet: scratch.name, name: "Checked", definition: { formula: "=0.05", hidden: true } },
    ),

  async "a table is made, renamed and filtered, and leaves no banding"(scratch) {
    const table = {
      name: "CrossfootCheck1x",
      rect: scratch.rect("A58:B60"),
      columns: ["Item", "Count"],
      hasHeader: true,
      hasTotals: false,
    };
    const changed = { ...table, name: "CrossfootCheck2x", filters: [{ offset: 1, conditions: [">0"] }] };
    await scratch.change(scratch.set("A58:B60", ...values("Item", "Count", "Bolt", 3, "Nut", 4)));
    const edit = { kind: "set_table", sheet: scratch.name, name: table.name } as const;
    await scratch.thereAndBack({ ...edit, table }, { ...edit, table: changed });
    expectSame((await scratch.cells("A58"))[0]?.style?.fill, undefined);
  },

  async "a range is filtered"(scratch) {
    await scratch.change(scratch.set("A63:B65", ...values("Item", "Count", "Bolt", 3, "Nut", 4)));
    const columns = [
      { offset: 0, values: ["Bolt", "Nut"] },
      { offset: 1, conditions: [">1", "<9"] },
    ];
    await scratch.thereAndBack({
      kind: "set_filter",
      sheet: scratch.name,
      filter: { rect: scratch.rect("A63:B65"), columns },
    });
  },

  "validation is set and replaced"(scratch) {
    const rules: ValidationRule[] = [
      { type: "list", formulas: ['="Low,High"'], prompt: "Choose" },
      { type: "decimal", operator: "between", formulas: ["=0", "=$A$1"], message: "Too large" },
      { type: "custom", formulas: ["=A68>0"] },
    ];
    const area = scratch.area("A68:B69");
    return scratch.thereAndBack(...rules.map((rule) => ({ kind: "set_validation" as const, area, rule })));
  },

  "conditional formats are added"(scratch) {
    const rects = [scratch.rect("A72:B73")];
    const formats: ConditionalFormat[] = [
      { rects, type: "formula", formulas: ["=A72>1"], style: { fill: "#FFC7CE", bold: true }, stopIfTrue: true },
      { rects, type: "cellValue", operator: "lessThanOrEqual", formulas: ["=0"], style: { fontColor: "#FF0000" } },
      { rects, type: "colorScale", formulas: [], colors: ["#F8696B", "#FFEB84", "#63BE7B"] },
      { rects, type: "dataBar", formulas: [], colors: ["#00B050"] },
    ];
    const edit = { kind: "set_conditional_format", sheet: scratch.name, old: null } as const;
    return scratch.thereAndBack(...formats.map((format, priority) => ({ ...edit, format, priority })));
  },

  "a comment is added and changed"(scratch) {
    const edit = { kind: "set_comment", cell: { sheet: scratch.name, row: 75, column: 0 } } as const;
    return scratch.thereAndBack({ ...edit, comment: { text: "First" } }, { ...edit, comment: { text: "Second" } });
  },

  async "a chart is made and changed"(scratch) {
    await scratch.change(scratch.set("A78:C79", ...values("a", "b", "c", 1, 2, 3)));
    const series = [
      { name: "One", categories: scratch.reference("$A$78:$C$78"), values: scratch.reference("$A$79:$C$79") },
    ];
    const titles = { ...PLAIN_CHART, title: "Trend", valueTitle: "Units" };
    const edit = { kind: "set_chart", sheet: scratch.name, name: "Crossfoot check" } as const;
    await scratch.thereAndBack(
      { ...edit, chart: { rect: scratch.rect("E78:K88"), type: "line", ...titles, series } },
      { ...edit, chart: { type: "column", title: "" } },
      {
        ...edit,
        chart: { series: [...series, ...series], lineSeries: [2], secondarySeries: [2], labelledSeries: [1] },
      },
      { ...edit, chart: { secondaryTitle: "Rate", valueFormat: "#,##0", secondaryFormat: "0.0%" } },
    );
  },
};
