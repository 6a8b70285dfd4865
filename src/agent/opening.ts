import type { Snapshot } from "../workbook/snapshot.ts";
import type { Entry } from "./entries.ts";

/** Each is a whole workbook. */
const MOST_KEPT = 3;

/** The runs of a conversation, in order. */
export const runsIn = (entries: readonly Entry[]): string[] => [...new Set(entries.flatMap(({ run }) => run || []))];

/** The workbook as it stood when each of the latest conversations began. It is never stored. */
export class Openings {
  private readonly byFirstRun = new Map<string, Promise<Snapshot | undefined>>();

  /** Called as each run starts. */
  notice(entries: readonly Entry[], run: string, read: () => Promise<Snapshot>): void {
    if (runsIn(entries).length > 0) return;
    // A read that fails here fails again in the run, which reports it.
    this.byFirstRun.set(
      run,
      read().catch(() => undefined),
    );
    for (const old of [...this.byFirstRun.keys()].slice(0, -MOST_KEPT)) this.byFirstRun.delete(old);
  }

  /** Undefined for a conversation that began before the pane was opened. */
  async of(entries: readonly Entry[]): Promise<Snapshot | undefined> {
    return this.byFirstRun.get(runsIn(entries)[0] ?? "");
  }
}
