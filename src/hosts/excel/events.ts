import { type Area, areasOverlap } from "../../formula/address.ts";
import { covers, enclose } from "../../formula/rect.ts";
import { type LineAxis, linesRect, type Shift, stretchOf } from "../../formula/shift.ts";
import { type Edit, targetOf } from "../../workbook/edit.ts";
import type { WorkbookEvent } from "../../workbook/workbook.ts";
import type { Cache } from "./cache.ts";
import { unlessRefused } from "./failure.ts";
import { type Link, noResult, type Wait } from "./link.ts";
import type { Queries } from "./queries.ts";
import { rectsIn } from "./ranges.ts";
import { queueSelection } from "./selection.ts";
import type { Depth, Stale } from "./stale.ts";

/** How long after our own write an event that does not name its cause is still put down to that write. */
const ECHO_MS = 2000;
const MOST_ATTEMPTS = 4;

interface Placed {
  readonly worksheetId: string;
  readonly address: string;
}

const LINE_CHANGES: Readonly<Record<string, readonly [LineAxis, 1 | -1]>> = {
  RowInserted: ["rows", 1],
  RowDeleted: ["rows", -1],
  ColumnInserted: ["columns", 1],
  ColumnDeleted: ["columns", -1],
};

/** Whole lines only: a table's row is inserted with the same type of event. From the last, so that each index holds. */
function shiftsIn({ changeType, address }: Excel.WorksheetChangedEventArgs): Shift[] {
  const [axis, sign = 0] = LINE_CHANGES[changeType] ?? [];
  if (!axis) return [];
  return rectsIn(address)
    .filter((rect) => covers(rect, linesRect(axis, stretchOf(rect, axis))))
    .map((rect) => stretchOf(rect, axis))
    .sort(([a], [b]) => b - a)
    .map(([first, last]) => ({ axis, at: first, count: sign * (last - first + 1) }));
}

function eventOf(wait: Wait, isWaiting: boolean): WorkbookEvent {
  if (wait === "editing") return { kind: "cell-editing", editing: isWaiting };
  return { kind: "waiting", reason: isWaiting ? wait : undefined };
}

/** Adds a handler. Without it, this much of every sheet has to be taken for stale at each read. */
type Handler = readonly [add: (worksheets: Excel.WorksheetCollection) => unknown, unheard?: Depth];

/** Turns Excel's events into an outdated cache and into WorkbookEvents. */
export class Events {
  private readonly listeners = new Set<(event: WorkbookEvent) => void>();
  private readonly recent = new Map<readonly Edit[], number>();
  private newestSelection: Placed | undefined;
  private readonly waits = new Set<Wait>();
  private attempts = 0;
  private unheard = this.handlers();

  constructor(
    private readonly link: Link,
    private readonly cache: Cache,
    private readonly echoesFormats: (edit: Edit) => boolean,
  ) {}

  subscribe(listener: (event: WorkbookEvent) => void): () => void {
    this.listeners.add(listener);
    for (const wait of this.waits) listener(eventOf(wait, true));
    return () => this.listeners.delete(listener);
  }

  waiting(wait: Wait, isWaiting: boolean): void {
    if (isWaiting) this.waits.add(wait);
    else this.waits.delete(wait);
    this.emit(eventOf(wait, isWaiting));
  }

  emit(event: WorkbookEvent): void {
    for (const listener of [...this.listeners]) listener(event);
  }

  /** Runs a write, during which and just after which its events are not the user's. */
  async whileWriting(edits: readonly Edit[], write: () => Promise<void>): Promise<void> {
    for (const [earlier, until] of this.recent) if (until < Date.now()) this.recent.delete(earlier);
    this.recent.set(edits, Infinity);
    await write().finally(() => this.recent.set(edits, Date.now() + ECHO_MS));
  }

  private handlers(): Handler[] {
    const moved = async ({ worksheetId: id }: { worksheetId: string }) => {
      const stale: Stale = { id, depth: "formats", reaches: "formulas" };
      if (this.justWrote(({ kind }) => kind === "carry")) this.cache.outdate(stale);
      else this.userChanged([stale]);
    };
    const hidden = async ({ worksheetId: id }: Placed) =>
      this.cache.outdate({ id, depth: "formats", reaches: "values" });
    return [
      [({ onChanged }) => onChanged.add(async (event) => this.changed(event)), "sheet"],
      [({ onRowSorted }) => onRowSorted.add(moved), "sheet"],
      [({ onColumnSorted }) => onColumnSorted.add(moved), "sheet"],
      [({ onAdded }) => onAdded.add(async () => this.sheetsChanged("add_sheet"))],
      [({ onDeleted }) => onDeleted.add(async () => this.sheetsChanged("remove_sheet"))],
      [({ onActivated }) => onActivated.add(({ worksheetId }) => this.selected({ worksheetId, address: "" }))],
      [({ onSelectionChanged }) => onSelectionChanged.add((event) => this.selected(event))],
      [({ onCalculated }) => onCalculated.add(async (event) => this.calculated(event)), "values"],
      [({ onFormatChanged }) => onFormatChanged.add(async (event) => this.formatted(event))],
      [({ onRowHiddenChanged }) => onRowHiddenChanged.add(hidden)],
    ];
  }

  /** Adds the handlers that are not there yet. They last as long as the page. A read-only file may refuse some. */
  async listen(questions: Queries): Promise<void> {
    for (const [, depth] of this.unheard) if (depth) this.cache.outdateAll(depth);
    const asked = this.attempts++ < MOST_ATTEMPTS ? this.unheard : [];
    const add = async (handler: Handler) => {
      await questions.askBook(({ workbook }) => {
        handler[0](workbook.worksheets);
        return noResult;
      });
      this.unheard = this.unheard.filter((other) => other !== handler);
    };
    await Promise.all(asked.map((handler) => unlessRefused(add(handler))));
  }

  private calculated({ worksheetId: id, address }: Placed): void {
    const rects = rectsIn(address ?? "");
    // A list of addresses is cut at 8,192 characters.
    const isKnown = rects.length > 0 && address.length < 8000;
    this.cache.outdate({ id, depth: "values", rect: isKnown ? rects.reduce(enclose) : undefined });
  }

  /**
   * Asks Excel, since the sheet may have been renamed or added after the last read, but does not wait for a user who
   * has begun to type. A held arrow key sends events faster than Excel answers, so a burst is followed up once.
   */
  private async selected(event: Placed): Promise<void> {
    const isAsking = this.newestSelection !== undefined;
    this.newestSelection = event;
    if (isAsking) return;
    const answer = await unlessRefused(this.link.attempt(queueSelection));
    const newest = this.newestSelection;
    this.newestSelection = undefined;
    if (newest !== event) return this.selected(newest);
    this.emit({ kind: "selected", areas: answer ?? this.areasOf(event) ?? [] });
  }

  private areasOf({ worksheetId, address }: Placed): Area[] | undefined {
    const sheet = this.cache.sheets.find(({ id }) => id === worksheetId)?.name;
    return sheet === undefined ? undefined : rectsIn(address).map((rect) => ({ sheet, ...rect }));
  }

  private justWrote(matches: (edit: Edit) => boolean): boolean {
    return [...this.recent].some(([edits, until]) => until >= Date.now() && edits.some(matches));
  }

  private userChanged(stale: readonly Stale[], areas?: readonly Area[]): void {
    for (const one of stale) this.cache.outdate(one);
    this.emit({ kind: "changed", by: "user", ...(areas && { areas }) });
  }

  private changed(event: Excel.WorksheetChangedEventArgs): void {
    if (event.triggerSource === "ThisLocalAddin" && this.justWrote(() => true)) return;
    const shifts = event.triggerSource === "ThisLocalAddin" ? [] : shiftsIn(event);
    for (const shift of shifts) this.emit({ kind: "shifted", sheetId: event.worksheetId, shift });
    const [id, rects] = [event.worksheetId, rectsIn(event.address)];
    // References follow cells that move, and those that are cut and pasted are reported as merely edited.
    const edited = rects.map((rect): Stale => ({ id, depth: "cells", rect, reaches: "formulas" }));
    if (event.changeType === "RangeEdited" && edited.length > 0) this.userChanged(edited, this.areasOf(event));
    else this.userChanged([{ id, depth: "formats", reaches: "formulas" }]);
  }

  private formatted(event: Placed): void {
    const areas = this.areasOf(event);
    const isEcho = this.justWrote((edit) => {
      const target = targetOf(edit);
      if (!target) return this.echoesFormats(edit);
      return areas?.some((area) => areasOverlap(area, target)) ?? true;
    });
    const id = event.worksheetId;
    if (!isEcho) this.userChanged([{ id, depth: "formats" }], areas);
    else for (const rect of rectsIn(event.address)) this.cache.outdate({ id, depth: "cells", rect });
  }

  private sheetsChanged(kind: Edit["kind"]): void {
    if (!this.justWrote((edit) => edit.kind === kind)) this.emit({ kind: "changed", by: "user" });
  }
}
