import { graphOf } from "../../analysis/graph/graph.ts";
import { areaOf, type CellAddress, cornerOf } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { apply } from "../../workbook/apply.ts";
import { findCell } from "../../workbook/cells.ts";
import { followArea, type Move, reverses, traceArea } from "../../workbook/moves.ts";
import { findSheet, type Snapshot, sameValue } from "../../workbook/snapshot.ts";
import type { Transaction } from "../../workbook/transaction.ts";
import { baselineOf } from "./baseline.ts";
import { MISMATCH } from "./marks.ts";
import { agree, type Replay, SavedResults } from "./saved-results.ts";
import type { Slot } from "./slot.ts";

/** The saved workbook after the moves that have not been undone. */
interface Moved {
  readonly moves: readonly Move[];
  readonly snapshot: Snapshot;
}

/** Saved results at today's addresses, among today's names and tables. Each is replayed where it was saved. */
export class MovedResults extends SavedResults {
  private constructor(
    private readonly original: SavedResults,
    private readonly moved: Moved,
    now: Snapshot,
  ) {
    const sheets = now.sheets.map((sheet) => ({
      ...sheet,
      rows: findSheet(moved.snapshot, sheet.name)?.rows ?? new Map(),
    }));
    super(baselineOf({ ...now, sheets, calculation: moved.snapshot.calculation }));
  }

  /** @param now the snapshot that the edits leave */
  static after(saved: SavedResults, transaction: Transaction, now: Snapshot): MovedResults {
    const original = saved instanceof MovedResults ? saved.original : saved;
    const unmoved: Moved = { moves: [], snapshot: original.baseline.snapshot };
    const follow = (moved: Moved, move: Move): Moved => {
      const last = moved.moves.at(-1);
      // Starting over brings back the results that a deletion dropped.
      if (last && reverses(move, last)) return moved.moves.slice(0, -1).reduce(follow, unmoved);
      if (move.kind === "add_sheet" || !findSheet(moved.snapshot, move.sheet)) return moved;
      const shared = [...transaction.steps()].find(
        ({ before, edits }) => before === moved.snapshot && edits[0] === move,
      );
      return { moves: [...moved.moves, move], snapshot: shared?.after ?? apply(moved.snapshot, move) };
    };
    const start = saved instanceof MovedResults ? saved.moved : unmoved;
    return new MovedResults(original, transaction.moves.reduce(follow, start), now);
  }

  /** A formula that means something else now is calculated like a new one if we reproduced it, and marked if not. */
  override replayOf(slot: Pick<Slot, "sheet" | "row" | "column" | "content">): Replay | undefined {
    const here = super.replayOf(slot);
    const origin = here && traceArea(areaOf(slot), this.moved.moves);
    if (!here || !origin) return undefined;
    const address = cornerOf(origin);
    const saved = this.original.replayOf({ ...address, content: findCell(this.original.baseline.snapshot, address) });
    if (!saved) return undefined;
    const meansTheSame =
      agree(here.reproduced, saved.reproduced, sameValue) && agree(here.result, saved.result, sameValue);
    if (saved.problem === undefined) return meansTheSame ? saved : undefined;
    // What cannot be evaluated, or is random, shows a change only in what it refers to.
    const isStale = this.lostPrecedents(address) || (!meansTheSame && saved.problem === MISMATCH);
    return { ...saved, reproduced: here.reproduced, mark: isStale ? saved.problem : saved.mark };
  }

  private lostPrecedents(address: CellAddress): boolean {
    return graphOf(this.original.baseline.snapshot)
      .precedents(address)
      .some(({ area }) => {
        const followed = followArea(area, this.moved.moves);
        return !followed || sizeOf(followed) < sizeOf(area);
      });
  }
}
