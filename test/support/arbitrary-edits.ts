import fc from "fast-check";
import { formatRect, quoteSheet } from "../../src/formula/address.ts";
import { apply } from "../../src/workbook/apply.ts";
import { PLAIN_CHART } from "../../src/workbook/charts.ts";
import { setCellsOf } from "../../src/workbook/edit.ts";
import { WorkbookError } from "../../src/workbook/errors.ts";
import { Transaction } from "../../src/workbook/transaction.ts";
import { validate } from "../../src/workbook/validate.ts";
import { area, snapshotOf } from "./workbooks.ts";

export function rect(address) {
  const { sheet: _, ...sides } = area(`S!${address}`);
  return sides;
}

/** A small workbook with something of everything that an edit can move. Not calculated. */
export function furnishedWorkbook() {
  const snapshot = snapshotOf(
    {
      Model: {
        A1: ["Line", "Jan", "Feb", "Total"],
        A2: [
          ["Sales", 10, { value: 20, style: { bold: true } }, "=SUM(B2:C2)"],
          ["Costs", "=B2*Rate", "=C2*Rate", "=SUM(B3:C3)"],
          ["Profit", "=B2-B3", "=C2-C3", { formula: "=SUM($B$4:$C$4)", style: { numberFormat: "0.0" } }],
        ],
        A6: ["Stock", "=SUM(Items[Count])", "='My data'!B2+SUM('My data'!B:B)"],
      },
      "My data": {
        A1: [
          ["Item", "Count", "Double"],
          ["Bolt", 3, "=[@Count]*2"],
          ["Nut", 4, "=[@Count]*2"],
        ],
        E5: 0.5,
      },
      Last: { A1: ["=Model!D4", "=SUM('Model:My data'!B2)", "=SUM(Model!2:3)"] },
    },
    {
      names: [
        { name: "Rate", formula: "='My data'!$E$5" },
        { name: "Sales", formula: "=Model!$B$2:$C$2" },
      ],
    },
  );
  const [model, data, last] = snapshot.sheets;
  const table = { name: "Items", rect: rect("A1:C3"), columns: ["Item", "Count", "Double"] };
  const furnished = {
    ...model,
    frozen: { rows: 1, columns: 1 },
    page: { rowBreaks: [3] },
    merges: [rect("E1:F1")],
    conditionalFormats: [{ rects: [rect("B2:C4")], type: "formula", formulas: ["=B2<B1"], style: { bold: true } }],
    validations: [
      { rect: rect("B2:C2"), rule: { type: "decimal", operator: "greaterThan", formulas: ["=Last!$A$1"] } },
    ],
    comments: [{ row: 2, column: 1, text: "Check" }],
  };
  return {
    ...snapshot,
    sheets: [furnished, { ...data, tables: [{ ...table, hasHeader: true, hasTotals: false }] }, last],
  };
}

const pick = (items, seed) => items[seed % items.length];

const absolute = (place) => `=${quoteSheet(place.sheet)}!${formatRect(place).replace(/[A-Z]+|\d+/g, "$$$&")}`;

function linesIn({ place, seed }) {
  const { sheet, top, left, bottom, right } = place;
  return seed % 2
    ? { sheet, axis: "rows", first: top, last: bottom }
    : { sheet, axis: "columns", first: left, last: right };
}

function tableEdits({ place, seed, sheet, sides }) {
  const [old] = sheet.tables;
  if (old) return [{ sheet: sheet.name, name: old.name, table: seed % 2 ? null : { ...old, name: `Table${seed}x` } }];
  const header = { ...place, bottom: place.top };
  const columns = Array.from({ length: place.right - place.left + 1 }, (_, offset) => `Field ${offset}`);
  const table = { name: `Table${seed}x`, rect: { ...sides, bottom: place.bottom + 1 }, columns };
  return [
    setCellsOf(header, (_, column) => ({ value: columns[column - place.left] })),
    { sheet: sheet.name, name: table.name, table: { ...table, hasHeader: true, hasTotals: false } },
  ];
}

/** For each kind, its edits from a random draw: a place on one of the sheets, another place, and a number. */
const MAKERS = {
  set_cells: ({ place, other, seed }) => {
    const formula = `=SUM(${pick([formatRect(other), absolute(other).slice(1)], seed)})`;
    return setCellsOf(place, (row, column) =>
      pick([{ value: seed }, { value: `t${seed}` }, { value: null }, { formula }], seed + row + column),
    );
  },
  format: ({ place, seed }) => ({
    area: place,
    change: pick([{ bold: true }, { bold: null }, { fill: "#FFFF00" }], seed),
  }),
  set_column_width: ({ place: { sheet, left, right }, seed }) => ({
    sheet,
    left,
    right,
    width: pick([null, 90], seed),
  }),
  insert_lines: linesIn,
  delete_lines: linesIn,
  set_lines: (draw) => ({
    ...linesIn(draw),
    change: draw.seed % 6 === 1 ? { height: 30 } : { hidden: draw.seed % 3 > 0 },
  }),
  group_lines: (draw) => ({ ...linesIn(draw), by: draw.seed % 3 ? 1 : -1 }),
  add_sheet: ({ seed }) => ({ sheet: `New ${seed}` }),
  remove_sheet: ({ place }) => ({ sheet: place.sheet }),
  rename_sheet: ({ place, seed }) => ({ sheet: place.sheet, name: pick(["Plain", "Bob's plan", "Q1", "2027"], seed) }),
  set_sheet: ({ place, seed }) => {
    const frozen = { rows: place.top + 1, columns: place.left };
    const changes = [
      { position: place.top % 2 },
      { visibility: "hidden" },
      { gridlines: false },
      { frozen },
      { frozen: null },
    ];
    return { sheet: place.sheet, change: pick(changes, seed) };
  },
  set_page: ({ place, seed }) => {
    const changes = [
      { landscape: true, paper: 9, margins: { left: 18, right: 20.5, top: 54, bottom: 72 } },
      { zoom: { wide: 1, tall: place.top } },
      { zoom: 80, landscape: null, margins: null },
      { zoom: null, rowBreaks: null, leftFooter: null },
      { rowBreaks: [place.top + 1, place.bottom + 3] },
      { columnBreaks: [place.left + 1] },
      { leftFooter: "R&&D <&P>", centerHeader: `${seed} &A` },
    ];
    return { sheet: place.sheet, change: pick(changes, seed) };
  },
  set_merge: ({ place, seed }) => ({ area: place, merged: seed % 3 > 0 }),
  set_name: ({ place, other, seed }) => ({
    name: pick(["Rate", "Extra"], seed),
    ...(seed % 5 === 0 && { sheet: place.sheet }),
    definition: seed % 3 ? { formula: absolute(other) } : null,
  }),
  set_table: tableEdits,
  set_filter: ({ place, sides, seed }) => ({
    sheet: place.sheet,
    filter: seed % 3 ? { rect: sides, columns: [] } : null,
  }),
  set_validation: ({ place, other, seed }) => ({
    area: place,
    rule: pick(
      [null, { type: "list", formulas: ['="a,b"'] }, { type: "custom", formulas: [`=SUM(${formatRect(other)})>0`] }],
      seed,
    ),
  }),
  set_conditional_format: ({ sheet, sides, other, seed }) => {
    const format = {
      rects: [sides],
      type: "formula",
      formulas: [`=SUM(${formatRect(other)})>1`],
      style: { fill: "#FFC7CE" },
    };
    const old = seed % 3 === 0 ? (sheet.conditionalFormats[0] ?? null) : null;
    return { sheet: sheet.name, old, format: old && seed % 2 ? null : format, priority: 0 };
  },
  set_comment: ({ place: { sheet, top, left }, seed }) => ({
    cell: { sheet, row: top, column: left },
    comment: seed % 3 ? { text: `Note ${seed}` } : null,
  }),
  set_chart: ({ place, sides, other, seed }) => {
    const one = { name: "One", values: absolute({ ...other, bottom: other.top }) };
    const series = seed % 3 ? [one, { name: "Two", values: absolute({ ...other, right: other.left }) }] : [one];
    const type = pick(["line", "column", "stackedColumn", "column"], seed);
    const isCombined = series.length > 1 && seed % 7 > 1;
    const looks = {
      title: `Title ${seed}`,
      valueFormat: pick(["", "0.0", "#,##0"], seed >> 1),
      lineSeries: isCombined && type !== "line" ? pick([[2], [1], []], seed >> 2) : [],
      labelledSeries: pick([[], [1]], seed >> 3),
      ...(isCombined && { secondarySeries: [pick([1, 2], seed >> 4)], secondaryTitle: "Rate", secondaryFormat: "0%" }),
    };
    const chart = { ...PLAIN_CHART, rect: sides, type, ...looks, series };
    return { sheet: place.sheet, name: "Trend", chart: seed % 5 ? chart : null };
  },
};

export const EDIT_KINDS = Object.keys(MAKERS);

const places = fc.record({ sheet: fc.nat(5), top: fc.nat(6), left: fc.nat(4), down: fc.nat(2), across: fc.nat(2) });

/** Recipes for `editsFrom`. An edit can only be made once the snapshot that it applies to is known. */
export const recipes = (kinds = EDIT_KINDS, maxLength = 8) =>
  fc.array(fc.record({ kind: fc.constantFrom(...kinds), place: places, other: places, seed: fc.nat(59) }), {
    minLength: 1,
    maxLength,
  });

function made(snapshot, { kind, place, other, seed }) {
  const sidesOf = ({ top, left, down, across }) => ({ top, left, bottom: top + down, right: left + across });
  const areaOf = (drawn) => ({ sheet: pick(snapshot.sheets, drawn.sheet).name, ...sidesOf(drawn) });
  const sheet = pick(snapshot.sheets, place.sheet);
  const draw = { sheet, place: areaOf(place), sides: sidesOf(place), other: areaOf(other), seed };
  return [MAKERS[kind](draw)].flat().map((edit) => ({ kind, ...edit }));
}

/** A valid batch for the snapshot: the recipes whose edits Excel would refuse are left out. */
export function editsFrom(start, drawn) {
  let snapshot = start;
  return drawn.flatMap((recipe) => {
    const edits = made(snapshot, recipe);
    try {
      validate(new Transaction(snapshot, edits));
    } catch (error) {
      if (error instanceof WorkbookError) return [];
      throw error;
    }
    snapshot = edits.reduce(apply, snapshot);
    return edits;
  });
}

const sorted = (items) => items.toSorted((a, b) => keyOf(a).localeCompare(keyOf(b)));
const keyOf = (item) =>
  `${item.name} ${item.sheet} ${item.row} ${item.column} ${formatRect(item.rect ?? { ...rect("A1"), ...item })}`;

/** With the lists whose order means nothing sorted, for comparing. */
export function inOrder(snapshot) {
  const lists = ["merges", "tables", "objects", "validations", "comments", "links", "sparklines"];
  const sheets = snapshot.sheets.map((sheet) => ({
    ...sheet,
    ...Object.fromEntries(lists.map((list) => [list, sorted(sheet[list])])),
  }));
  return { ...snapshot, sheets, names: sorted(snapshot.names) };
}
