import { digest } from "../../base/hash.ts";
import type { Cell, Row, Snapshot } from "../../workbook/snapshot.ts";

/** Of each sheet. That tells files apart, and keeps a large one quick to open. */
const ROWS_SAMPLED = 1_000;
const MARKS_KEPT = 32;

/** What recognises a workbook, and holds none of its cells. */
export interface Likeness {
  /** The same for the same sheets, formulas and typed values. Absent for an empty workbook. */
  readonly content?: string;
  /** A MinHash sketch of its pairs of neighbouring values, which edits leave mostly as they were. */
  readonly marks: readonly string[];
}

/** Results are left out, since they may differ at each opening. */
export const typedText = (cell: Cell | undefined): string =>
  cell?.formula ?? (cell?.spilled ? "" : JSON.stringify(cell?.value ?? ""));

const isTyped = ({ formula, spilled, value }: Cell) => formula === undefined && !spilled && value !== null;

const contents = new WeakMap<Row, string>();
const marks = new WeakMap<Row, string[]>();

function contentOfRow(row: Row): string {
  const filled = () => [...row].filter(([, cell]) => isTyped(cell) || cell.formula !== undefined);
  const known = contents.get(row) ?? digest(filled().map(([column, cell]) => `${column} ${typedText(cell)}`));
  contents.set(row, known);
  return known;
}

function marksOfRow(row: Row): string[] {
  const typed = () => [...row.values()].filter(isTyped).map(typedText);
  // The end of a digest is too short to give its values away.
  const known = marks.get(row) ?? typed().map((text, at, all) => digest([all[at - 1] ?? "", text]).slice(-4));
  marks.set(row, known);
  return known;
}

function* rowsOf({ sheets }: Snapshot, most: number): Generator<[place: string, row: Row]> {
  for (const { name, rows } of sheets) {
    let count = 0;
    for (const [index, row] of rows) {
      if (count++ === most) break;
      yield [`${name} ${index} ${rows.size}`, row];
    }
  }
}

const BLANK = digest([]);

/** Undefined for an empty workbook. */
export function contentOf(snapshot: Snapshot, mostRows = Number.POSITIVE_INFINITY): string | undefined {
  const rows = [...rowsOf(snapshot, mostRows)].filter(([, row]) => contentOfRow(row) !== BLANK);
  return rows.length > 0 ? digest(rows.flatMap(([place, row]) => [place, contentOfRow(row)])) : undefined;
}

const marksOf = (snapshot: Snapshot) =>
  new Set([...rowsOf(snapshot, ROWS_SAMPLED)].flatMap(([, row]) => marksOfRow(row)));

export const likenessOf = (snapshot: Snapshot): Likeness => ({
  content: contentOf(snapshot, ROWS_SAMPLED),
  marks: [...marksOf(snapshot)].sort().slice(0, MARKS_KEPT),
});

/** Tests whether the workbook still has most of what an earlier one had. */
export function descendsFrom(snapshot: Snapshot): (earlier: Likeness) => boolean {
  const now = marksOf(snapshot);
  return ({ marks: kept }) => kept.length === 0 || kept.filter((mark) => now.has(mark)).length > kept.length / 2;
}
