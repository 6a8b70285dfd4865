import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";

// A snapshot crosses to or from the worker as its differences from one that the other side has. What is unchanged keeps
// its identity there, and with it the graph and labels that were worked out for it. Nothing here names a field but
// `sheets` and `id`, so new ones cross too.

/** Cells in one message, which takes a few milliseconds to copy. */
const PIECE_SIZE = 2_500;

type Fields = Record<string, unknown>;
type KeyValue = readonly [key: unknown, value: unknown];

export type Packet =
  /** Fields of a sheet, or of the snapshot itself. Undefined removes one. */
  | { readonly sheet?: string; readonly fields: Fields }
  /** Entries of a field that is a Map. An undefined value removes one. */
  | { readonly sheet?: string; readonly map: string; readonly entries: readonly KeyValue[] }
  | { readonly order: readonly string[] };

function* changedEntries(base: unknown, next: ReadonlyMap<unknown, unknown>): Generator<KeyValue> {
  const known = base instanceof Map ? base : new Map();
  for (const entry of next) if (known.get(entry[0]) !== entry[1]) yield entry;
  for (const key of known.keys()) if (!next.has(key)) yield [key, undefined];
}

function* inPieces(entries: Iterable<KeyValue>): Generator<KeyValue[]> {
  let [piece, size]: [KeyValue[], number] = [[], 0];
  for (const entry of entries) {
    piece.push(entry);
    size += entry[1] instanceof Map ? entry[1].size : 1;
    if (size < PIECE_SIZE) continue;
    yield piece;
    [piece, size] = [[], 0];
  }
  yield piece;
}

function* changedFields(base: Fields, next: Fields, sheet?: string): Generator<Packet> {
  const fields: Fields = {};
  for (const name of new Set([...Object.keys(base), ...Object.keys(next)])) {
    const value = next[name];
    if (value === base[name]) continue;
    if (!(value instanceof Map)) fields[name] = value;
    else for (const entries of inPieces(changedEntries(base[name], value))) yield { sheet, map: name, entries };
  }
  if (Object.keys(fields).length > 0) yield { sheet, fields };
}

const ownFields = (snapshot: Snapshot | undefined): Fields => ({ ...snapshot, sheets: undefined });

/** What turns `base` into `next`. */
export function* piecesOf(base: Snapshot | undefined, next: Snapshot): Generator<Packet> {
  yield* changedFields(ownFields(base), ownFields(next));
  for (const sheet of next.sheets) {
    const known = base?.sheets.find(({ id }) => id === sheet.id);
    if (known !== sheet) yield* changedFields({ ...known }, { ...sheet }, sheet.id);
  }
  yield { order: next.sheets.map(({ id }) => id) };
}

function withEntries(base: unknown, entries: readonly KeyValue[]): Map<unknown, unknown> {
  const map = new Map<unknown, unknown>(base instanceof Map ? base : []);
  const hasNewKeys = map.size > 0 && entries.some(([key]) => !map.has(key));
  for (const [key, value] of entries) {
    if (value === undefined) map.delete(key);
    else map.set(key, value);
  }
  // Rows are kept in ascending order.
  return hasNewKeys ? new Map([...map].sort(([a], [b]) => Number(a) - Number(b) || 0)) : map;
}

function patched<Whole extends Snapshot | Sheet>(base: Whole | undefined, pieces: readonly Packet[]): Whole {
  const whole: Fields = { ...base };
  const maps = new Map<string, (readonly KeyValue[])[]>();
  for (const piece of pieces) {
    if ("fields" in piece) Object.assign(whole, piece.fields);
    if ("map" in piece) maps.set(piece.map, [...(maps.get(piece.map) ?? []), piece.entries]);
  }
  for (const [name, entries] of maps) whole[name] = withEntries(whole[name], entries.flat());
  for (const [name, value] of Object.entries(whole)) if (value === undefined) delete whole[name];
  return whole as Fields & Whole;
}

/** The snapshot that `piecesOf` described. */
export function assembled(base: Snapshot | undefined, pieces: readonly Packet[]): Snapshot {
  const about = (sheet: string | undefined) => pieces.filter((piece) => !("order" in piece) && piece.sheet === sheet);
  const sheets = pieces
    .flatMap((piece) => ("order" in piece ? piece.order : []))
    .map((id) => {
      const [known, own] = [base?.sheets.find((sheet) => sheet.id === id), about(id)];
      return known && own.length === 0 ? known : patched(known, own);
    });
  return { ...patched(base, about(undefined)), sheets };
}
