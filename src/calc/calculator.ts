import { type Area, areaOf, type CellAddress, coalesceCells, cornerOf } from "../formula/address.ts";
import { findCell, formulasWhere } from "../workbook/cells.ts";
import type { Edit } from "../workbook/edit.ts";
import { findSheet, type Snapshot } from "../workbook/snapshot.ts";
import { Transaction } from "../workbook/transaction.ts";
import { baselineOf } from "./engine/baseline.ts";
import { type Change, changeOf } from "./engine/change.ts";
import { HiddenReads } from "./engine/hidden-reads.ts";
import { MovedResults } from "./engine/moved-results.ts";
import { isBlocked, type Overlay } from "./engine/overlay.ts";
import { Pass } from "./engine/pass.ts";
import { withResults } from "./engine/results.ts";
import { SavedResultJudge } from "./engine/saved-result-judge.ts";
import { SavedResults } from "./engine/saved-results.ts";
import { anchorsOver, disturb, spillsOf, spread } from "./engine/spread.ts";
import { Scenario } from "./scenario.ts";

/** Whether edits are made, shown on a card, or tried among many others, for which data tables would cost too much. */
type Purpose = "commit" | "preview" | "trial";

/**
 * Recalculates what edits reach, in a workbook whose saved results are trusted. A result that it cannot reproduce is
 * kept and marked `uncalculated`, along with all that follows from it.
 */
export class Calculator {
  private current: Snapshot;
  private saved: SavedResults;
  private hidden: HiddenReads | undefined;
  /** Formulas that show #SPILL!. Any edit may clear their way. */
  private blocked: CellAddress[] | undefined;
  /** Under manual calculation, what has changed without its dependents being calculated. */
  private pending: Area[] = [];

  constructor(snapshot: Snapshot) {
    this.current = snapshot;
    this.saved = new SavedResults(baselineOf(snapshot));
  }

  get snapshot(): Snapshot {
    return this.current;
  }

  /** Applies the edits and recalculates. Under manual calculation, only the written cells are calculated. */
  apply(edits: readonly Edit[]): Snapshot {
    return this.commit(new Transaction(this.current, edits));
  }

  /** As `apply`, for edits that have been worked out on this snapshot already. */
  commit(planned: Transaction): Snapshot {
    const transaction = planned.on(this.current);
    const [edited, change] = [transaction.after, this.changeOf(transaction)];
    if (change.reshaped) this.reshape(transaction, change);
    if (edited.calculation.mode !== "manual") return this.adopt(edited, this.recalculate(change, "commit"), []);
    const overlay = this.run(change, "commit", (pass) => {
      const written = pass.write(change.entries);
      for (const area of anchorsOver(pass, coalesceCells(written))) disturb(pass, area);
    });
    return this.adopt(edited, overlay, this.pending.concat(change.disturbed, overlay.slots().map(areaOf)));
  }

  /** Brings up to date what manual calculation has left waiting. */
  calculate(): Snapshot {
    return this.adopt(this.current, this.recalculate(this.changeOf(new Transaction(this.current, [])), "commit"), []);
  }

  /** What the edits would lead to once calculated. The calculator stays as it is, and the cost follows the dependents. */
  whatIf(edits: readonly Edit[], purpose: "preview" | "trial" = "trial"): Scenario {
    const transaction = new Transaction(this.current, edits);
    const change = this.changeOf(transaction);
    if (!change.reshaped) return new Scenario(this.recalculate(change, purpose));
    const copy = new Calculator(this.current);
    copy.saved = this.saved;
    copy.reshape(transaction, change);
    return new Scenario(copy.recalculate(change, purpose));
  }

  private changeOf(transaction: Transaction): Change {
    return changeOf(transaction, this.pending.length > 0);
  }

  /** Whatever was pending is among what the change disturbs. */
  private reshape(transaction: Transaction, { snapshot }: Change): void {
    this.saved = MovedResults.after(this.saved, transaction, snapshot);
    this.pending = [];
    this.blocked = blockedIn(snapshot);
  }

  private recalculate(change: Change, purpose: Purpose): Overlay {
    const { snapshot, entries } = change;
    this.blocked ??= blockedIn(this.current);
    const pending = this.pending.filter(({ sheet }) => findSheet(snapshot, sheet));
    const blocked = this.blocked.filter((cell) => isBlocked(findCell(snapshot, cell)?.value)).map(areaOf);
    return this.run(change, purpose, (pass, spills) => {
      const written = pass.write(entries);
      const areas = coalesceCells(written);
      const waiting = pending.filter((area) => findCell(snapshot, cornerOf(area))?.formula);
      const forced = [...change.disturbed, ...blocked, ...waiting, ...anchorsOver(pass, areas)];
      const starts = [
        ...areas,
        ...spillsOf(written),
        ...forced.flatMap((area) => disturb(pass, area)),
        ...pending,
        ...spills,
      ];
      if (starts.length > 0 && !change.isTotal) spread(pass, starts, this.hiddenReads(snapshot));
      // What is pending moved in an earlier calculation, so its readers would see nothing new.
      if (pending.length > 0) for (const slot of pass.overlay.slots()) slot.disturbed = true;
    });
  }

  private run({ snapshot }: Change, purpose: Purpose, prepare: (pass: Pass, spills: readonly Area[]) => void): Overlay {
    const judge = new SavedResultJudge(this.saved, purpose !== "commit", purpose !== "trial");
    return Pass.run(snapshot, this.saved.baseline, judge, prepare);
  }

  private hiddenReads(snapshot: Snapshot): HiddenReads {
    if (snapshot !== this.current) return new HiddenReads(snapshot, this.saved.baseline);
    this.hidden ??= new HiddenReads(snapshot, this.saved.baseline);
    return this.hidden;
  }

  private adopt(edited: Snapshot, overlay: Overlay, pending: Area[]): Snapshot {
    const isUntouched = ({ sheet, row, column }: CellAddress) => !overlay.pages.get(sheet)?.slotAt(row, column);
    const blocked = overlay.slots().filter(({ value, program }) => program && isBlocked(value));
    this.blocked = this.blocked
      ?.filter(isUntouched)
      .concat(blocked.map(({ sheet, row, column }) => ({ sheet, row, column })));
    this.current = withResults(edited, overlay);
    this.pending = pending;
    this.hidden = undefined;
    return this.current;
  }
}

const blockedIn = (snapshot: Snapshot): CellAddress[] => formulasWhere(snapshot, ({ value }) => isBlocked(value));
