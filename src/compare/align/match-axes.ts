import type { LineAxis } from "../../formula/shift.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { LineMap } from "./line-map.ts";
import { linesIn } from "./lines.ts";
import { matchLines } from "./match-lines.ts";
import { isFormula, isText, type Tokens } from "./tokens.ts";

/** A first guess at the rows, from the values that each version has just once. The others keep their distance from those. */
function guessRows(old: Tokens, now: Tokens): Map<number, number> {
  const rowsOf = ({ tokens, rows }: Tokens) => {
    const found = new Map<number, number | undefined>();
    tokens.forEach((token, cell) => {
      if (!isFormula(token)) found.set(token, found.has(token) ? undefined : rows[cell]);
    });
    return found;
  };
  const others = rowsOf(now);
  const [guess, taken] = [new Map<number, number>(), new Set<number>()];
  const suppose = (row: number | undefined, other: number | undefined) => {
    if (row === undefined || other === undefined || other < 0 || guess.has(row) || taken.has(other)) return;
    guess.set(row, other);
    taken.add(other);
  };
  const single = [...rowsOf(old)];
  for (const [token, row] of single) if (isText(token)) suppose(row, others.get(token));
  for (const [token, row] of single) suppose(row, others.get(token));
  let offset = 0;
  for (const row of new Set(old.rows)) {
    offset = (guess.get(row) ?? row + offset) - row;
    suppose(row, row + offset);
  }
  return guess;
}

const areSame = (a: Tokens, b: Tokens): boolean =>
  a.tokens.length === b.tokens.length &&
  a.tokens.every(
    (token, cell) => token === b.tokens[cell] && a.rows[cell] === b.rows[cell] && a.columns[cell] === b.columns[cell],
  );

/** Rows are told apart by the columns that they cross, and columns by their rows, so each improves the other. */
export function matchAxes(old: Tokens, now: Tokens, nowSheet: Sheet, key?: number): Record<LineAxis, LineMap> {
  if (areSame(old, now)) return { rows: LineMap.SAME, columns: LineMap.SAME };
  const match = (axis: LineAxis, crossing: Pick<LineMap, "follow" | "origin">) =>
    matchLines(
      linesIn(old, axis, (line) => crossing.follow(line)),
      linesIn(now, axis, (line) => (crossing.origin(line) === undefined ? undefined : line)),
      axis === "rows" ? { key, sortable: nowSheet } : {},
    );
  const guess = guessRows(old, now);
  const guessed = new Set(guess.values());
  const first = match("columns", {
    follow: (row) => guess.get(row),
    origin: (row) => (guessed.has(row) ? 0 : undefined),
  });
  const rows = match("rows", first);
  const columns = match("columns", rows);
  const isSettled = [...new Set(old.columns)].every((column) => first.follow(column) === columns.follow(column));
  return { rows: isSettled ? rows : match("rows", columns), columns };
}
