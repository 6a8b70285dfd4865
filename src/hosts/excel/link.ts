import { delay, noop } from "es-toolkit";
import { raceSignal } from "race-signal";
import { serialQueue } from "../../base/queue.ts";
import { asFailure, ExcelFailure, failedWith, Unanswered } from "./failure.ts";

/** Queues commands, and returns what reads their results once Excel has answered. It may be called again. */
export type Queue<Result> = (context: Excel.RequestContext) => () => Result;

/** What a call is waiting for: the user to leave a cell or to come back from another workbook, or Excel itself. */
export type Wait = "editing" | "focus" | "slow";

const POLL_MS = 250;
export const SLOW_MS = 10_000;
const CELL_EDIT_MODE = "InvalidOperationInCellEditMode";

export const noResult = (): void => {};

interface Manner {
  /** Ends a wait for the user. */
  readonly signal?: AbortSignal | undefined;
  /** It changes nothing, so `signal` may leave it unanswered. */
  readonly isQuestion?: boolean;
  /** Desktop Excel refuses it while another workbook has the focus, and it is safe to send again. */
  readonly needsFocus?: boolean;
}

/** The one way to Excel: a batch is a round trip, and waits while the user is editing a cell. */
export class Link {
  private readonly Context = Excel.RequestContext;
  private readonly requirements = Office.context.requirements;

  /** Excel fails when over 50 batches are queued. */
  private readonly inTurn = serialQueue();
  private readonly waits = new Map<Wait, { waiters: number; readonly ends: Promise<void> }>();
  /** Nothing may overtake a write that was given up on. */
  private hasUnansweredWrite = false;
  /** The Stop of the latest write. It gives up on any batch that is slow, so the read-back too. */
  stop: AbortSignal | undefined;

  constructor(private readonly onWait: (wait: Wait, isWaiting: boolean) => void) {}

  supports(version: string, set = "ExcelApi"): boolean {
    return this.requirements.isSetSupported(set, version);
  }

  batch<Result>(queue: Queue<Result>, signal?: AbortSignal): Promise<Result> {
    return this.send(queue, { signal });
  }

  /** A batch that only changes something. `what` completes "Excel could not". */
  write(what: string, act: (workbook: Excel.Workbook) => void, manner: Manner = {}): Promise<void> {
    return this.send((context) => {
      context.trace(what);
      act(context.workbook);
      return noResult;
    }, manner);
  }

  async send<Result>(queue: Queue<Result>, manner: Manner): Promise<Result> {
    for (;;) {
      if (this.waits.has("editing")) await this.waitForUser("editing", manner.signal);
      try {
        return await this.attempt(queue, manner);
      } catch (error) {
        const wait = await this.explaining(error, manner);
        if (!wait) throw error;
        await this.waitForUser(wait, manner.signal);
      }
    }
  }

  /** Does not wait for the user. Avoids `Excel.run`, which spends a second round trip on releasing ranges. */
  attempt<Result>(queue: Queue<Result>, { signal, isQuestion }: Manner = { isQuestion: true }): Promise<Result> {
    const leaves = isQuestion ? signal : undefined;
    return this.inTurn(async () => {
      if (this.hasUnansweredWrite) throw new Unanswered();
      const context = new this.Context();
      const collect = queue(context);
      const answered = context.sync().catch((error) => Promise.reject(asFailure(error)));
      await this.watch(answered, leaves, !isQuestion);
      return collect();
    }, leaves);
  }

  private async watch(answered: Promise<unknown>, leaves: AbortSignal | undefined, isWrite: boolean): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const slow = new Promise<true>((resolve) => {
      timer = setTimeout(resolve, SLOW_MS, true);
    });
    const isSlow = await raceSignal(Promise.race([answered.then(() => false), slow]), leaves).finally(() =>
      clearTimeout(timer),
    );
    if (!isSlow) return;
    const stop = leaves ?? this.stop;
    this.onWait("slow", true);
    try {
      await raceSignal(answered, stop);
    } catch (error) {
      if (leaves || error !== stop?.reason) throw error;
      this.hasUnansweredWrite = isWrite;
      void answered.catch(noop).then(() => {
        if (isWrite) this.hasUnansweredWrite = false;
      });
      throw new Unanswered();
    } finally {
      this.onWait("slow", false);
    }
  }

  private async explaining(error: unknown, { needsFocus }: Manner): Promise<Wait | undefined> {
    // Microsoft documents both codes for cell-edit mode, and the second has other causes too.
    if (failedWith(error, CELL_EDIT_MODE) || (failedWith(error, "InvalidOperation") && (await this.holds("editing"))))
      return "editing";
    // Most of these refusals are a bare GeneralException.
    return needsFocus && error instanceof ExcelFailure && (await this.holds("focus")) ? "focus" : undefined;
  }

  private holds(wait: Wait): Promise<boolean> {
    const probe = this.attempt(({ workbook }) => {
      const sheet = workbook.worksheets.getFirst();
      if (wait === "focus") sheet.freezePanes.getLocationOrNullObject().load("address");
      else sheet.getRange("A1").load("valueTypes");
      return noResult;
    });
    const codes = wait === "focus" ? ["GeneralException", "InactiveWorkbook"] : [CELL_EDIT_MODE, "InvalidOperation"];
    return probe.then(
      () => false,
      (error) => failedWith(error, ...codes),
    );
  }

  /** Polls rather than use `delayForCellEdit`, whose wait can be neither shown nor ended. */
  private async waitForUser(wait: Wait, signal: AbortSignal | undefined): Promise<void> {
    const shared = this.waits.get(wait) ?? { waiters: 0, ends: this.poll(wait) };
    this.waits.set(wait, shared);
    if (shared.waiters++ === 0) this.onWait(wait, true);
    try {
      await raceSignal(shared.ends, signal);
    } finally {
      if (--shared.waiters === 0) this.onWait(wait, false);
    }
  }

  private async poll(wait: Wait): Promise<void> {
    do await delay(POLL_MS);
    while (this.waits.get(wait)?.waiters && (await this.holds(wait)));
    this.waits.delete(wait);
  }
}
