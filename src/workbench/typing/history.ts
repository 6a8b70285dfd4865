import type { LocalWorkbook } from "../../hosts/local/local-workbook.ts";
import { differences, type Edit } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import { invertAll } from "../../workbook/transaction.ts";

interface UndoStep {
  readonly edits: readonly Edit[];
  readonly inverse: readonly Edit[];
}

/** Enters the user's own changes, and undoes them. Crossfoot's changes have their own undo, in the pane. */
export class TypingHistory {
  private done: UndoStep[] = [];
  private undone: UndoStep[] = [];

  constructor(private readonly workbook: Pick<LocalWorkbook, "read" | "enter">) {}

  async enter(edits: readonly Edit[]): Promise<void> {
    const before = await this.workbook.read();
    if (edits.every((edit) => differences(before, edit).length === 0)) return;
    const inverse = invertAll(before, edits);
    await this.workbook.enter(edits);
    this.done.push({ edits, inverse });
    this.undone = [];
  }

  /** Returns the edits that it applied: none when there was nothing to undo. */
  undo(): Promise<readonly Edit[]> {
    return this.reverse(this.done, this.undone, "undone");
  }

  redo(): Promise<readonly Edit[]> {
    return this.reverse(this.undone, this.done, "redone");
  }

  /** For when cells have moved, and the addresses in the steps no longer mean what they did. */
  forget(): void {
    this.done = [];
    this.undone = [];
  }

  private async reverse(from: UndoStep[], to: UndoStep[], verb: string): Promise<readonly Edit[]> {
    const step = from.pop();
    if (!step) return [];
    const now = await this.workbook.read();
    const [changed] = step.edits.flatMap((edit) => differences(now, edit));
    if (changed) refuse(`Your change was not ${verb}, because Crossfoot has since changed ${changed}.`);
    await this.workbook.enter(step.inverse);
    to.push({ edits: step.inverse, inverse: step.edits });
    return step.inverse;
  }
}
