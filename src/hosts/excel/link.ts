import { delay } from "es-toolkit";
import { raceSignal } from "race-signal";
import { serialQueue } from "../../base/queue.ts";
import { messageOf } from "../../base/wording.ts";
import { WorkbookError } from "../../workbook/errors.ts";

const EXPLANATIONS: Readonly<Record<string, string>> = {
  AccessDenied: "The sheet or workbook is protected. Unprotect it on Excel's Review tab, then try again.",
  InvalidArgument: "Check that each formula, number format and name is one that Excel would accept if typed.",
  InvalidOperation: "A part of an array, data table or pivot table cannot be changed alone. Choose other cells.",
  ItemAlreadyExists: "That name is taken. Choose another.",
  ItemNotFound: "It has been renamed or deleted. Read the workbook again.",
  FilteredRangeConflict: "A filter is in the way. Clear it, then try again.",
  InactiveWorkbook: "Another workbook has the focus. Click in this one, then try again.",
};

/** Excel refused a batch. Only `code` can be tested, since Excel translates its messages. */
export class ExcelFailure extends WorkbookError {
  readonly code: string;

  constructor(code: string, cause: object) {
    // A batch leaves a trace marker before each write, so the last one reached says what failed.
    const reached = "traceMessages" in cause && Array.isArray(cause.traceMessages) ? cause.traceMessages : [];
    const said = "message" in cause ? String(cause.message) : messageOf(cause);
    const remedy = (reached.length > 0 && EXPLANATIONS[code]) || "Try again.";
    super(`Excel could not ${reached.at(-1) ?? "answer"} (${code}: ${said}) ${remedy}`, { cause });
    this.code = code;
  }
}

function asFailure(error: unknown): unknown {
  const fromOffice = typeof error === "object" && error !== null && "code" in error;
  return fromOffice ? new ExcelFailure(String(error.code), error) : error;
}

export const failedWith = (error: unknown, ...codes: string[]): boolean =>
  error instanceof ExcelFailure && codes.includes(error.code);

/** For a question whose refusal is an answer too. An abort, or a fault of our own, still throws. */
export async function unlessRefused<Answer>(question: Promise<Answer>): Promise<Answer | undefined> {
  try {
    return await question;
  } catch (error) {
    if (error instanceof ExcelFailure) return undefined;
    throw error;
  }
}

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
