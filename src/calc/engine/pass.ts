import { type Area, type CellAddress, cornerOf } from "../../formula/address.ts";
import { spanRect } from "../../workbook/cells.ts";
import { type Cell, isError, type Snapshot } from "../../workbook/snapshot.ts";
import { following } from "../../workbook/uncalculated.ts";
import { Frame } from "../formulas/operand.ts";
import { evaluate } from "../formulas/programs.ts";
import { asDisplayed } from "../values/displayed-precision.ts";
import { itemOf, type Values } from "../values/matrix.ts";
import { iterate } from "./iteration.ts";
import { CIRCULAR, NOT_CONVERGED, TOO_LARGE, UNSOLVED_TABLE } from "./marks.ts";
import { type Baseline, Overlay, showsSame } from "./overlay.ts";
import type { Page } from "./page.ts";
import { type Evaluator, Scheduler } from "./scheduler.ts";
import type { Outcome, Slot } from "./slot.ts";
import { adoptSpill, claim, emptySpill, place, shownResult } from "./spill.ts";

/** One formula, or all those of a cycle, evaluated. */
export interface Group {
  readonly members: readonly Slot[];
  readonly looped: boolean;
  /** Why the cycle has no solution. */
  readonly problem: string | undefined;
}

/** Decides what becomes of evaluated formulas. */
export interface Judge {
  /** The outcome of each member. */
  decide(group: Group, pass: Pass): Outcome[];
  /** Whether those who read this marked cell must be marked too. */
  spreads(slot: Slot): boolean;
  /** Data tables cost a calculation of the model for each of their cells. */
  readonly solvesTables: boolean;
  /** Called after an evaluation, while it may still read cells. */
  review?(slot: Slot, frame: Frame): void;
}

type OverlayFactory = (need: (slot: Slot) => boolean) => Overlay;

/** Spills that feed one another's sizes settle in a pass each. */
const MOST_PASSES = 64;

/** One calculation of the formulas that have been given slots. */
export class Pass implements Evaluator<Slot> {
  readonly overlay: Overlay;
  /** Spills that reached cells which others may have read as blank already. */
  private readonly grown: Area[] = [];
  private readonly scheduler: Scheduler<Slot> = new Scheduler(this);
  private readonly converged = new Set<Slot>();

  private constructor(
    overlayOf: OverlayFactory,
    private readonly judge: Judge,
  ) {
    this.overlay = overlayOf((slot) => this.scheduler.need(slot));
  }

  /** @param prepare gives slots to all that may change, which includes whatever reads the spills */
  static run(
    snapshot: Snapshot,
    baseline: Baseline,
    judge: Judge,
    prepare: (pass: Pass, spills: readonly Area[]) => void,
  ): Overlay {
    return Pass.over(
      (need) => new Overlay(snapshot, baseline, need),
      judge,
      (pass, spills) => {
        prepare(pass, spills);
        return undefined;
      },
    );
  }

  /**
   * Calculates, and starts over whenever a spill turns out larger than was known.
   * @param prepare gives out the slots, and may return the only ones that are wanted
   */
  static over(
    overlayOf: OverlayFactory,
    judge: Judge,
    prepare: (pass: Pass, spills: readonly Area[]) => Slot[] | undefined,
  ): Overlay {
    const spills: Area[] = [];
    for (let count = 1; ; count++) {
      const pass = new Pass(overlayOf, judge);
      const wanted = prepare(pass, spills);
      for (const area of spills) claim(pass.overlay.page(area.sheet), pass.include(cornerOf(area)), area);
      for (const slot of wanted ?? pass.overlay.slots()) pass.scheduler.run(slot);
      if (pass.grown.length === 0 || count === MOST_PASSES) return pass.overlay;
      for (const area of pass.grown) spills.push(area);
    }
  }

  /** Lays written cells over the snapshot, before anything is included. A spill goes with the formula that made it. */
  write(entries: Iterable<CellAddress & { readonly cell: Cell }>): Slot[] {
    const slots = [...entries].map(({ sheet, row, column, cell }) =>
      this.overlay.page(sheet).addSlot(row, column, cell),
    );
    for (const slot of slots) {
      slot.disturbed = true;
      if (this.overlay.snapshot.precisionAsDisplayed) roundEntry(this.overlay.page(slot.sheet), slot);
      const children = adoptSpill(this.overlay.page(slot.sheet), slot);
      emptySpill(slot);
      for (const changed of [slot, ...children]) this.compare(changed);
    }
    return slots;
  }

  /** Has the cell's formula calculated. */
  include({ sheet, row, column }: CellAddress): Slot {
    const page = this.overlay.page(sheet);
    const known = page.slotAt(row, column);
    const slot = known ?? page.addSlot(row, column);
    if (!known && slot.before?.span) {
      adoptSpill(page, slot);
      claim(page, slot, spanRect({ row, column, cell: slot.before }));
    }
    return slot;
  }

  /** What the cell showed when the calculation began. Nothing, if it has been written since. */
  present(slot: Slot): Values {
    return slot.before && slot.content === slot.before
      ? shownResult(this.overlay.page(slot.sheet).sheet, slot, slot.before)
      : null;
  }

  attempt(slot: Slot, hideErrors = true): void {
    const frame = new Frame(this.overlay, slot.sheet, slot.row, slot.column);
    this.overlay.evaluations++;
    if (isError(slot.value) && !slot.attempt) slot.value = null;
    const isTable = slot.content?.mode === "data-table";
    // Its results can move while the formula at its corner stands still.
    frame.moved = isTable;
    if (isTable && !this.judge.solvesTables) slot.result = frame.refuse(UNSOLVED_TABLE);
    else if (slot.program && slot.content) slot.result = evaluate(slot.program, slot.content, frame);
    this.judge.review?.(slot, frame);
    slot.attempt = frame;
    if (!slot.looped) return;
    const provisional = frame.problem ? this.present(slot) : slot.result;
    if (!(hideErrors && isError(itemOf(provisional, 0, 0)))) this.show(slot, provisional);
  }

  abandon(slot: Slot): void {
    slot.attempt = new Frame(this.overlay, slot.sheet, slot.row, slot.column);
    slot.result = slot.attempt.refuse(TOO_LARGE);
    slot.attempt.moved = slot.attempt.differs = true;
  }

  iterate(members: () => Slot[]): void {
    const { calculation } = this.overlay.snapshot;
    const first = members().at(-1);
    const step = (member: Slot, hideErrors: boolean) => this.attempt(member, hideErrors);
    if (first && calculation.iterate && iterate(members, step, calculation)) this.converged.add(first);
  }

  finish(members: readonly Slot[], looped: boolean): void {
    const first = members.at(-1);
    const unsolved = this.overlay.snapshot.calculation.iterate ? NOT_CONVERGED : CIRCULAR;
    const problem = looped && first && !this.converged.has(first) ? unsolved : undefined;
    const outcomes = this.judge.decide({ members, looped, problem }, this);
    for (const [index, slot] of members.entries()) {
      const wasFilled = slot.filled;
      const wasReached = slot.disturbed || slot.attempt?.moved || (looped && members.some((member) => member.moved));
      slot.mark = outcomes[index]?.mark;
      this.show(slot, outcomes[index]?.result ?? null);
      slot.attempt = undefined;
      slot.result = null;
      this.compare(slot, wasReached);
      if (wasFilled || slot.filled)
        for (const child of [...(wasFilled ?? []), ...(slot.filled ?? [])]) this.compare(child, wasReached);
    }
  }

  private show(slot: Slot, result: Values): void {
    const grown = place(this.overlay.page(slot.sheet), slot, result);
    if (grown) this.grown.push(grown);
  }

  /** @param wasReached a change got as far as this cell, so if it is marked it may have moved for all we know */
  private compare(slot: Slot, wasReached = false): void {
    const { value, span, mark, before } = slot;
    const shown = { value, span, uncalculated: mark };
    slot.moved = !showsSame(shown, before) || (wasReached && mark !== undefined);
    slot.differs = !showsSame(shown, this.overlay.page(slot.sheet).savedAt(slot.row, slot.column));
    slot.doubt = mark !== undefined && this.judge.spreads(slot) ? following(slot.filledBy ?? slot, mark) : undefined;
  }
}

/** Excel rounds a typed number for good. The saved one is left, so that undo is exact. */
function roundEntry(page: Page, slot: Slot): void {
  const { value, row, column } = slot;
  if (value !== page.savedAt(row, column)?.value) slot.value = asDisplayed(value, page.sheet, row, column) ?? value;
}
