import { isTooWide } from "../../analysis/text-width.ts";
import { widenings } from "../../analysis/widening.ts";
import { messageOf } from "../../base/wording.ts";
import type { LocalWorkbook } from "../../hosts/local/local-workbook.ts";
import { cellAt } from "../../workbook/cells.ts";
import { allDifferences, differences, type Edit, writtenCells } from "../../workbook/edit.ts";
import { SET_CELLS } from "../../workbook/edits/cells.ts";
import { refuse } from "../../workbook/errors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { invertAll } from "../../workbook/transaction.ts";
import { joinMoves, rebase } from "../../workbook/undo/rebase.ts";

interface UndoStep {
  /** What its cells were left holding. */
  readonly contents: readonly Edit[];
  readonly inverse: readonly Edit[];
  /** How many moves the workbook had seen. */
  readonly moves: number;
}

const writesIn = (edits: readonly Edit[]) => edits.filter((edit) => edit.kind === "set_cells");

/** As in Excel, a column widens for a number that is entered in it and would show as ####. */
function fitting(snapshot: Snapshot, edits: readonly Edit[]): Edit[] {
  const entered = writesIn(edits).at(-1);
  const sheet = entered && requireSheet(snapshot, entered.area.sheet);
  if (!sheet || sheet.protected) return [];
  const cut = [...writtenCells(entered)].flatMap(({ row, column }) => {
    const cell = cellAt(sheet, row, column);
    return cell && isTooWide(snapshot, sheet, row, column) ? { row, column, cell } : [];
  });
  return widenings(snapshot, sheet, cut);
}

/** Enters the user's own changes, and undoes them. Crossfoot's changes have their own undo, in the pane. */
export class TypingHistory {
  private done: UndoStep[] = [];
  private undone: UndoStep[] = [];

  constructor(private readonly workbook: Pick<LocalWorkbook, "read" | "enter" | "moves">) {}

  async enter(edits: readonly Edit[]): Promise<void> {
    const before = await this.workbook.read();
    if (edits.every((edit) => differences(before, edit).length === 0)) return;
    const step = await this.apply(edits);
    const widths = await this.apply(fitting(await this.workbook.read(), edits));
    this.done.push({ ...step, inverse: [...widths.inverse, ...step.inverse] });
    this.undone = [];
  }

  /** Returns the edits that it applied: none when there was nothing to undo. */
  undo(): Promise<readonly Edit[]> {
    return this.reverse(this.done, this.undone, "undone");
  }

  redo(): Promise<readonly Edit[]> {
    return this.reverse(this.undone, this.done, "redone");
  }

  private async apply(edits: readonly Edit[]): Promise<UndoStep> {
    const inverse = invertAll(await this.workbook.read(), edits);
    await this.workbook.enter(edits);
    const after = await this.workbook.read();
    // Edits may overlap, so the cells are read back.
    const contents = writesIn(edits).flatMap((edit) => SET_CELLS.opposite(after, edit));
    return { contents, inverse, moves: this.workbook.moves.length };
  }

  /** The step at the addresses that its cells have now. */
  private followed({ contents, inverse, moves }: UndoStep, verb: string) {
    const since = joinMoves([], this.workbook.moves.slice(moves));
    try {
      return { contents: rebase(contents, since), inverse: rebase(inverse, since) };
    } catch (error) {
      refuse(`Your change was not ${verb}, because ${messageOf(error)}.`);
    }
  }

  private async reverse(from: UndoStep[], to: UndoStep[], verb: string): Promise<readonly Edit[]> {
    const step = from.pop();
    if (!step) return [];
    const { contents, inverse } = this.followed(step, verb);
    const [changed] = allDifferences(await this.workbook.read(), contents);
    if (changed) refuse(`Your change was not ${verb}, because Crossfoot has since changed ${changed}.`);
    to.push(await this.apply(inverse));
    return inverse;
  }
}
