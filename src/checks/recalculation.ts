import { type Scan, scanOf } from "../analysis/structure/scan.ts";
import { keyOf } from "../analysis/structure/sums.ts";
import type { Term } from "../analysis/structure/term.ts";
import { groupBy } from "../base/lists.ts";
import { recalculate } from "../calc/recalculate.ts";
import { type Area, type CellAddress, cornerOf } from "../formula/address.ts";
import { bareName, significantTokens } from "../formula/network.ts";
import { cellsIn, findCell, withCells } from "../workbook/cells.ts";
import { closeValue, type Snapshot, type Value } from "../workbook/snapshot.ts";

/** What recalculating gives in the cells whose saved result is something else, by `keyOf` the cell. */
export type StaleResults = ReadonlyMap<string, CellAddress & { readonly value: Value }>;

export type Uncalculated = CellAddress & { readonly reason: string };

/** Their results depend on when and where the file is calculated. */
const UNREPEATABLE = ["NOW", "TODAY", "RAND", "RANDBETWEEN", "RANDARRAY", "CELL", "INFO"];
/** Wider than the tolerance to which Excel solves IRR and RATE. */
const TOLERANCE = 1e-6;
/** An iteration stops wherever it is close enough, so two runs of it end this many maximum changes apart. */
const ITERATION_SLACK = 10;

/** The formulas that use the clock or a random number, directly or through a defined name. */
function unrepeatableIn({ snapshot, fills }: Scan): Area[] {
  const words = new Set(UNREPEATABLE);
  const names = snapshot.names.map(({ name, formula }) => ({
    name: name.toUpperCase(),
    uses: significantTokens(formula).map(({ value }) => bareName(value)),
  }));
  // A Set's loop also visits what is added on the way, so names of names are reached.
  for (const word of words) for (const { name, uses } of names) if (uses.includes(word)) words.add(name);
  const isUnrepeatable = (part: Term) =>
    part.kind === "call" ? words.has(part.name) : part.kind === "opaque" && words.has(bareName(part.text));
  return fills
    .filter(({ formula }) => formula.parts.some(isUnrepeatable))
    .map(({ block }) => ({ ...block, ...block.fills }));
}

/** With the data tables that they feed, for each of whose cells Excel drew other random numbers. */
function withTablesOver({ snapshot, graph }: Scan, areas: readonly Area[]): Area[] {
  const tables: Area[] = [];
  graph.walk(areas, (formulas, block) => {
    if (findCell(snapshot, cornerOf(formulas))?.mode === "data-table") tables.push({ ...formulas, ...block.fills });
    return [];
  });
  return [...areas, ...tables];
}

function withValuesOnly(snapshot: Snapshot, areas: readonly Area[]): Snapshot {
  if (areas.length === 0) return snapshot;
  const bySheet = groupBy(areas, ({ sheet }) => sheet);
  const sheets = snapshot.sheets.map((sheet) => {
    const cells = bySheet.get(sheet.name)?.flatMap((area) => [...cellsIn(sheet, area)]) ?? [];
    return withCells(
      sheet,
      cells.map(({ row, column, cell: { value, style } }) => ({ row, column, cell: { value, style } })),
    );
  });
  return { ...snapshot, sheets };
}

/**
 * Recalculates every formula and compares. Dates and random numbers keep their saved results, and so does what
 * Crossfoot cannot calculate, so that the formulas downstream of them are still compared fairly.
 */
export function compareWithRecalculation(snapshot: Snapshot): { stale: StaleResults; uncompared: Uncalculated[] } {
  const scan = scanOf(snapshot);
  const { iterate, maxChange } = snapshot.calculation;
  const slack = iterate ? ITERATION_SLACK * maxChange : 0;
  const agree = (saved: Value, value: Value) =>
    closeValue(saved ?? "", value ?? "", TOLERANCE) ||
    (typeof saved === "number" && typeof value === "number" && Math.abs(saved - value) <= slack);
  const stale = new Map<string, CellAddress & { value: Value }>();
  const uncompared: Uncalculated[] = [];
  for (const { name: sheet, rows } of recalculate(withValuesOnly(snapshot, withTablesOver(scan, unrepeatableIn(scan))))
    .sheets) {
    for (const [row, cells] of rows) {
      const savedRow = scan.sheet(sheet)?.rows.get(row);
      for (const [column, { value, uncalculated }] of cells === savedRow ? [] : cells) {
        const [cell, saved] = [{ sheet, row, column }, savedRow?.get(column)];
        if (saved?.uncalculated !== undefined) continue;
        if (uncalculated !== undefined) uncompared.push({ ...cell, reason: uncalculated });
        else if (!agree(saved?.value ?? null, value)) stale.set(keyOf(cell), { ...cell, value });
      }
    }
  }
  return { stale, uncompared };
}
