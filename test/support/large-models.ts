import { columnName } from "../../src/formula/address.ts";
import { emptySheet, emptySnapshot, type Snapshot } from "../../src/workbook/snapshot.ts";

// Workbooks for benchmarks, not calculated. Rows are built directly, since a million cells go through here.

function sheetOf(name: string, height: number, entriesOf: (row: number) => (string | number)[]) {
  const toCell = (entry) =>
    String(entry).startsWith("=") ? { value: null, formula: entry, mode: "intersect" } : { value: entry };
  const rows = Array.from({ length: height }, (_, row) => [
    row,
    new Map(
      entriesOf(row + 1)
        .map(toCell)
        .entries(),
    ),
  ]);
  return { ...emptySheet(name, name), rows: new Map(rows) };
}

/** Rows of a label, an input in column B and 100 chained formulas: 60 that multiply, 39 of IF and ROUND, and a SUM. */
export function chainedModel(formulas: number): Snapshot {
  const entriesOf = (row) => [
    `Line ${row}`,
    100 + (row % 97),
    ...Array.from({ length: 99 }, (_, step) => {
      const previous = `${columnName(step + 1)}${row}`;
      return step < 60 ? `=${previous}*(1+Inputs!$B$1)` : `=IF(${previous}>0,ROUND(${previous}*0.99,2),0)`;
    }),
    `=SUM(C${row}:${columnName(100)}${row})`,
  ];
  const sheets = [sheetOf("Inputs", 1, () => ["Growth", 0.01]), sheetOf("Model", formulas / 100, entriesOf)];
  return { ...emptySnapshot("Chained.xlsx"), sheets };
}

/** A ledger with a running total, and a report of SUMIFS and lookups over its whole columns. Both grow with `formulas`. */
export function lookupModel(formulas: number): Snapshot {
  const height = formulas / 8;
  const ledger = sheetOf("Ledger", height, (row) => [
    `K${(row * 7919) % height}`,
    `Region ${row % 12}`,
    40_000 + Math.floor(row / 4),
    (row * 37) % 1000,
    `=SUM($D$1:D${row})`,
  ]);
  const report = sheetOf("Report", height, (row) => [
    `K${row - 1}`,
    `Region ${row % 12}`,
    40_000 + Math.floor(row / 4),
    `=SUMIFS(Ledger!$D:$D,Ledger!$A:$A,A${row},Ledger!$B:$B,B${row})`,
    `=SUMIFS(Ledger!$D:$D,Ledger!$C:$C,">="&C${row},Ledger!$C:$C,"<"&C${row}+7)`,
    `=COUNTIF(Ledger!$B:$B,B${row})`,
    `=VLOOKUP(A${row},Ledger!$A:$E,4,FALSE)`,
    `=INDEX(Ledger!$E:$E,MATCH(A${row},Ledger!$A:$A,0))`,
    `=XLOOKUP(A${row},Ledger!$A:$A,Ledger!$C:$C)`,
    `=VLOOKUP(C${row},Ledger!$C:$D,2,TRUE)`,
  ]);
  return { ...emptySnapshot("Lookups.xlsx"), sheets: [ledger, report] };
}

/** Records of eight columns under a header: dates, text, figures and two columns of formulas. Buy and Sell alternate. */
export function ledger(records: number): Snapshot {
  const header = ["Date", "Reference", "Side", "Region", "Units", "Price", "Amount", "With tax"];
  const sheet = sheetOf("Ledger", records + 1, (row) =>
    row === 1
      ? header
      : [
          45_000 + (row % 900),
          `R${row}`,
          row % 2 ? "Buy" : "Sell",
          `Region ${row % 12}`,
          1 + (row % 40),
          ((row * 7919) % 10_007) / 4,
          `=E${row}*F${row}`,
          `=ROUND(G${row}*1.2,2)`,
        ],
  );
  const style = { numberFormat: "yyyy-mm-dd" };
  for (const [row, cells] of sheet.rows) if (row > 0) cells.set(0, { ...cells.get(0), style });
  return { ...emptySnapshot("Ledger.xlsx"), sheets: [sheet] };
}
