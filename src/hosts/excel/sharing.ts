import { type Cell, type Row, type Sheet, sameValue } from "../../workbook/snapshot.ts";
import { pause } from "./waiting.ts";

const spelled = (data: unknown) => JSON.stringify(data, (_, item) => (item instanceof Map ? [...item] : item));

export const sameJson = (a: unknown, b: unknown): boolean => a === b || spelled(a) === spelled(b);

/** `now`, with each field that has not changed being the object that it was in `before`; or `before` itself. */
export function keepFields<Data extends object>(before: Data | undefined, now: Data, byIdentity: keyof Data): Data {
  if (!before) return now;
  const kept = { ...now };
  let changed = Object.keys(before).length !== Object.keys(now).length;
  for (const key in now) {
    if (key === byIdentity ? before[key] === now[key] : sameJson(before[key], now[key])) kept[key] = before[key];
    else changed = true;
  }
  return changed ? kept : before;
}

function sameCell(a: Cell, b: Cell | undefined): boolean {
  if (!b || !sameValue(a.value, b.value) || a.formula !== b.formula || a.style !== b.style) return false;
  return a.mode === b.mode && a.rich === b.rich && a.spilled === b.spilled && sameJson(a.span, b.span);
}

function sameRow(a: Row, b: Row): boolean {
  if (a === b) return true;
  if (a.size !== b.size) return false;
  for (const [column, cell] of a) if (!sameCell(cell, b.get(column))) return false;
  return true;
}

async function keepRows(before: Sheet["rows"], now: Sheet["rows"]): Promise<Sheet["rows"]> {
  if (before === now) return now;
  const rows = new Map<number, Row>();
  let changed = before.size !== now.size;
  for (const [index, row] of now) {
    if (rows.size % 64 === 0) await pause();
    const old = before.get(index);
    const kept = old && sameRow(old, row) ? old : row;
    changed ||= kept !== old;
    rows.set(index, kept);
  }
  return changed ? rows : before;
}

/** Analyses cache their work by Row and by Sheet, so what has not changed must stay the same object. */
export async function keepUnchanged(before: Sheet | undefined, now: Sheet): Promise<Sheet> {
  if (!before || before === now) return now;
  return keepFields(before, { ...now, rows: await keepRows(before.rows, now.rows) }, "rows");
}
