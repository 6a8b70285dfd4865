import { delay } from "es-toolkit";
import { raceSignal } from "race-signal";
import { serialQueue } from "../../base/queue.ts";
import { asFailure, failedWith } from "./failure.ts";

/** Queues commands, and returns what reads their results once Excel has answered. It may be called again. */
export type Queue<Result> = (context: Excel.RequestContext) => () => Result;

const POLL_MS = 250;
const CELL_EDIT_MODE = "InvalidOperationInCellEditMode";

export const noResult = (): void => {};

/** The one way to Excel: a batch is a round trip, and waits while the user is editing a cell. */
export class Link {
  private readonly Context = Excel.RequestContext;
  private readonly requirements = Office.context.requirements;

  /** Excel fails when over 50 batches are queued. */
  private readonly inTurn = serialQueue();
  private editingEnds: Promise<void> | undefined;
  private waiters = 0;

  constructor(private readonly onEditing: (editing: boolean) => void) {}

  supports(version: string): boolean {
    return this.requirements.isSetSupported("ExcelApi", version);
  }

  /** `signal` only ends a wait for the user. */
  async batch<Result>(queue: Queue<Result>, signal?: AbortSignal): Promise<Result> {
    for (;;) {
      if (this.editingEnds) await this.waitForUser(signal);
      try {
        return await this.attempt(queue);
      } catch (error) {
        // Microsoft documents both codes for cell-edit mode, and the second has other causes too.
        const editing =
          failedWith(error, CELL_EDIT_MODE) || (failedWith(error, "InvalidOperation") && (await this.isEditing()));
        if (!editing) throw error;
        await this.waitForUser(signal);
      }
    }
  }

  /** A batch that only changes something. `what` completes "Excel could not". */
  write(what: string, act: (workbook: Excel.Workbook) => void, signal?: AbortSignal): Promise<void> {
    return this.batch((context) => {
      context.trace(what);
      act(context.workbook);
      return noResult;
    }, signal);
  }

  /** Does not wait for the user. Avoids `Excel.run`, which spends a second round trip on releasing ranges. */
  attempt<Result>(queue: Queue<Result>): Promise<Result> {
    return this.inTurn(async () => {
      const context = new this.Context();
      const collect = queue(context);
      try {
        await context.sync();
      } catch (error) {
        throw asFailure(error);
      }
      return collect();
    });
  }

  private isEditing(): Promise<boolean> {
    const probe = this.attempt(({ workbook }) => {
      workbook.worksheets.getFirst().getRange("A1").load("valueTypes");
      return noResult;
    });
    return probe.then(
      () => false,
      (error) => failedWith(error, CELL_EDIT_MODE, "InvalidOperation"),
    );
  }

  /** Polls rather than use `delayForCellEdit`, whose wait can be neither shown nor ended. */
  private async waitForUser(signal: AbortSignal | undefined): Promise<void> {
    if (this.waiters++ === 0) this.onEditing(true);
    this.editingEnds ??= this.poll();
    try {
      await raceSignal(this.editingEnds, signal);
    } finally {
      if (--this.waiters === 0) this.onEditing(false);
    }
  }

  private async poll(): Promise<void> {
    do await delay(POLL_MS);
    while (this.waiters > 0 && (await this.isEditing()));
    this.editingEnds = undefined;
  }
}
