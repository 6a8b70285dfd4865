import { groupBy } from "../../base/lists.ts";
import { enclose, LAST_COLUMN, type Position, type Rect, rectAt } from "../../formula/rect.ts";
import { isFormula, isText, mix, type Tokens, tokenFinder } from "./tokens.ts";

/** Cells that were cut and pasted on their sheet, or that stayed while the lines beside them moved. */
export interface Block {
  /** Around its cells, in the old version. */
  readonly rect: Rect;
  readonly down: number;
  readonly across: number;
  readonly cells: readonly Position[];
}

export const placeKey = (row: number, column: number): number => row * (LAST_COLUMN + 1) + column;

interface Loose extends Position {
  readonly token: number;
  /** A formula is known by its result too. */
  readonly mark: number;
}

type Across = (row: number, column: number) => Position | undefined;

/** So many cells that the lines do not account for are new content, and no few moves. */
const MOST_LOOSE = 20_000;
/** A block reaches over one blank line. */
const REACH = 2;

/** The cells whose counterpart, going by lines, holds something else. */
function looseIn(own: Tokens, other: Tokens, across: Across): Map<number, Loose> {
  const [loose, tokenAt] = [new Map<number, Loose>(), tokenFinder(other)];
  own.tokens.forEach((token, cell) => {
    const [row = 0, column = 0] = [own.rows[cell], own.columns[cell]];
    if (loose.size > MOST_LOOSE || tokenAt(across(row, column)) === token) return;
    const mark = isFormula(token) ? mix(token, own.results[cell] ?? 0) : token;
    loose.set(placeKey(row, column), { row, column, token, mark });
  });
  return loose;
}

/**
 * Grows each block from a cell that is found once in each version, in another place. Figures that were shifted along
 * their row, as when a forecast is rolled on, are retyped inputs and no block: formulas do not follow them.
 */
export function blocksBetween(old: Tokens, now: Tokens, follow: Across, origin: Across): Block[] {
  const sources = looseIn(old, now, follow);
  if (sources.size === 0 || sources.size > MOST_LOOSE) return [];
  const targets = looseIn(now, old, origin);
  if (targets.size > MOST_LOOSE) return [];
  const [oldAt, nowAt] = [tokenFinder(old), tokenFinder(now)];
  const namesakes = groupBy(targets.values(), ({ mark }) => mark);
  const seeds = [...groupBy(sources.values(), ({ mark }) => mark)]
    .flatMap(([mark, [source, twin]]) => {
      const [target, otherTwin] = namesakes.get(mark) ?? [];
      return target && !twin && !otherTwin ? { source, target } : [];
    })
    .sort((a, b) => Number(isText(b.source.token)) - Number(isText(a.source.token)));
  let blocks: Block[] = [];
  const tried = new Set<Loose>();
  for (const { source, target } of seeds) {
    if (tried.has(source) || !sources.has(placeKey(source.row, source.column))) continue;
    if (!targets.has(placeKey(target.row, target.column))) continue;
    const [down, across] = [target.row - source.row, target.column - source.column];
    const targetOf = ({ row, column }: Position) => targets.get(placeKey(row + down, column + across));
    const same = grown(source, sources, (cell) => targetOf(cell)?.token === cell.token);
    // What was edited on the way goes along with its label, unless it has turned up somewhere else.
    const edited = same
      .flatMap(({ row, column }) => [-1, 1].flatMap((step) => sources.get(placeKey(row, column + step)) ?? []))
      .filter((cell) => targetOf(cell) !== undefined && !(isText(cell.token) && namesakes.has(cell.mark)));
    const cells = [...new Set([...same, ...edited])];
    for (const cell of same) tried.add(cell);
    const isLabelled = cells.length > 1 && same.some(({ token }) => isText(token));
    const isCut = cells.every(({ row, column }) => {
      const [left, under] = [follow(row, column), origin(row + down, column + across)];
      // Like formulas in a deleted line and in an inserted one show nothing.
      const isOnOldLines = cells.length > 1 ? left || under : left && under;
      return isOnOldLines && nowAt(left) === undefined && oldAt(under) === undefined;
    });
    if (2 * same.length < cells.length || !(isLabelled || isCut)) continue;
    for (const cell of cells) {
      sources.delete(placeKey(cell.row, cell.column));
      targets.delete(placeKey(cell.row + down, cell.column + across));
    }
    blocks.push({ rect: cells.map(rectAt).reduce(enclose), down, across, cells });
  }
  // A block that landed on something which went nowhere is told as edits, so that what it replaced is shown.
  for (let count = Infinity; blocks.length < count; ) {
    count = blocks.length;
    const moved = new Set(blocks.flatMap(({ cells }) => cells.map(({ row, column }) => placeKey(row, column))));
    const isFree = (under?: Position) =>
      !under || oldAt(under) === undefined || moved.has(placeKey(under.row, under.column));
    blocks = blocks.filter(({ cells, down, across }) =>
      cells.every(({ row, column }) => isFree(origin(row + down, column + across))),
    );
  }
  return blocks;
}

function grown(seed: Loose, loose: ReadonlyMap<number, Loose>, belongs: (cell: Loose) => boolean): Loose[] {
  const cells = new Set([seed]);
  for (const { row, column } of cells) {
    for (let down = -REACH; down <= REACH; down++) {
      for (let across = -REACH; across <= REACH; across++) {
        const next = loose.get(placeKey(row + down, column + across));
        if (next && belongs(next)) cells.add(next);
      }
    }
  }
  return [...cells];
}
