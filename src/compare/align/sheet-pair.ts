import { once } from "es-toolkit";
import { enclose, type Position, type Rect, rectAt, sizeOf } from "../../formula/rect.ts";
import { type LineAxis, lastLine, type Stretch, stretchOf } from "../../formula/shift.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { type Block, blocksBetween, placeKey } from "./blocks.ts";
import type { LineMap, Sort, Zone } from "./line-map.ts";
import { tokensOf } from "./tokens.ts";

/** One sheet in both versions, and where each of its cells has gone. */
export class SheetPair {
  readonly rows: LineMap;
  readonly columns: LineMap;
  readonly blocks: readonly Block[];
  /** The blocks' cells, by where they were and by where they are. */
  private readonly carried = { old: new Map<number, Block>(), new: new Map<number, Block>() };

  /** @param isKeyed the user has named a key, which has the last word on which record is which */
  constructor(
    readonly old: Sheet,
    readonly now: Sheet,
    lines: Readonly<Record<LineAxis, LineMap>>,
    readonly isKeyed: boolean,
  ) {
    ({ rows: this.rows, columns: this.columns } = lines);

    const [follow, origin] = [this.follow.bind(this), this.origin.bind(this)];

    this.blocks = isKeyed ? [] : blocksBetween(tokensOf(old), tokensOf(now), follow, origin);
    for (const block of this.blocks) {
      for (const { row, column } of block.cells) {
        this.carried.old.set(placeKey(row, column), block);
        this.carried.new.set(placeKey(row + block.down, column + block.across), block);
      }
    }
  }

  get isInPlace(): boolean {
    return this.rows.isSame && this.columns.isSame && this.blocks.length === 0;
  }

  follow(row: number, column: number): Position | undefined {
    const block = this.blockAt("old", row, column);
    if (block) return { row: row + block.down, column: column + block.across };
    return this.placed(this.rowAcross("old", row, column), this.columns.follow(column));
  }

  origin(row: number, column: number): Position | undefined {
    const block = this.blockAt("new", row, column);
    if (block) return { row: row - block.down, column: column - block.across };
    const old = this.columns.origin(column);
    return old === undefined ? undefined : this.placed(this.rowAcross("new", row, old), old);
  }

  /** Whether what stood at `from` has been carried off, so that `to`, its place in the new version, started blank. */
  isVacated(from: Position, to: Position): boolean {
    return this.blockAt("old", from.row, from.column) !== undefined && !this.blockAt("new", to.row, to.column);
  }

  /** The rectangle between where its corners have gone, if a block took one of them along. */
  carriedRect({ top, left, bottom, right }: Rect): Rect | undefined {
    if (!this.blockAt("old", top, left) && !this.blockAt("old", bottom, right)) return undefined;
    const [first, last] = [this.follow(top, left), this.follow(bottom, right)];
    return first && last && enclose(rectAt(first), rectAt(last));
  }

  /** What a reference to the rectangle becomes. Undefined once all of it has been deleted. */
  followRect(rect: Rect): Rect | undefined {
    if (sizeOf(rect) === 1) {
      const place = this.follow(rect.top, rect.left);
      return place && rectAt(place);
    }
    const block = this.blockAt("old", rect.top, rect.left);
    if (block && block === this.blockAt("old", rect.bottom, rect.right)) return this.carriedRect(rect);
    const along = (axis: LineAxis): Stretch | undefined => {
      const [first, last] = stretchOf(rect, axis);
      if (first === 0 && last === lastLine(axis)) return [first, last];
      const moved = this[axis].stretch([first, last]);
      return moved && [moved[0], last === lastLine(axis) ? last : Math.min(moved[1], lastLine(axis))];
    };
    const [rows, columns] = [along("rows"), along("columns")];
    return rows && columns && { top: rows[0], left: columns[0], bottom: rows[1], right: columns[1] };
  }

  private blockAt(side: keyof Zone, row: number, column: number): Block | undefined {
    const cells = this.carried[side];
    return cells.size > 0 ? cells.get(placeKey(row, column)) : undefined;
  }

  private placed(row: number | undefined, column: number | undefined): Position | undefined {
    return row === undefined || column === undefined ? undefined : { row, column };
  }

  private rowAcross(from: keyof Zone, row: number, oldColumn: number): number | undefined {
    const sort = this.rows.sortAt(from, row);
    if (!sort || !this.staying().get(sort)?.has(oldColumn))
      return from === "old" ? this.rows.follow(row) : this.rows.origin(row);
    const to = sort[from === "old" ? "new" : "old"];
    const place = row - sort[from][0] + to[0];
    return place <= to[1] ? place : undefined;
  }

  /** The old columns that each sort left as they were, such as a summary that stands beside the list. */
  private readonly staying = once(() => new Map(this.rows.sorts.map((sort) => [sort, this.leftOutOf(sort)])));

  private leftOutOf(sort: Sort): Set<number> {
    const leads = new Map<number, number>();
    for (let row = sort.old[0]; row <= sort.old[1]; row++) {
      const [inPlace, withRecord] = [row - sort.old[0] + sort.new[0], this.rows.follow(row) ?? -1];
      for (const [column, { value, formula }] of this.old.rows.get(row) ?? []) {
        if (value === null) continue;
        const holds = (at: number) => {
          const other = this.now.rows.get(at)?.get(this.columns.follow(column) ?? -1);
          return Number(other?.value === value) + Number(formula !== undefined && other?.formula !== undefined);
        };
        leads.set(column, (leads.get(column) ?? 0) + (withRecord < 0 ? 0 : holds(inPlace) - holds(withRecord)));
      }
    }
    return new Set([...leads].flatMap(([column, lead]) => (lead > 0 ? column : [])));
  }
}
