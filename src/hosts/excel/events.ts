import { type Area, areasOverlap } from "../../formula/address.ts";
import { covers } from "../../formula/rect.ts";
import { type LineAxis, linesRect, type Shift, stretchOf } from "../../formula/shift.ts";
import { type Edit, targetOf } from "../../workbook/edit.ts";
import type { WorkbookEvent } from "../../workbook/workbook.ts";
import type { Cache, Outdated } from "./cache.ts";
import { inExcel } from "./edits.ts";
import { type Link, noResult, unlessRefused } from "./link.ts";
import { rectsIn } from "./ranges.ts";
import { queueSelection } from "./selection.ts";

/** How long after our own write an event that does not name its cause is still put down to that write. */
const ECHO_MS = 2000;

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

/** Turns Excel's events into an outdated cache and into WorkbookEvents. */
export class Events {
  private readonly listeners = new Set<(event: WorkbookEvent) => void>();
  private readonly recent = new Map<readonly Edit[], number>();
  private newestSelection: Placed | undefined;
  private editing = false;

  constructor(
    private readonly link: Link,
    private readonly cache: Cache,
  ) {}

  subscribe(listener: (event: WorkbookEvent) => void): () => void {
    this.listeners.add(listener);
    if (this.editing) listener({ kind: "cell-editing", editing: true });
    return () => this.listeners.delete(listener);
  }

  emit(event: WorkbookEvent): void {
    if (event.kind === "cell-editing") this.editing = event.editing;
    for (const listener of [...this.listeners]) listener(event);
  }

  /** Runs a write, during which and just after which its events are not the user's. */
  async whileWriting(edits: readonly Edit[], write: () => Promise<void>): Promise<void> {
    for (const [earlier, until] of this.recent) if (until < Date.now()) this.recent.delete(earlier);
    this.recent.set(edits, Infinity);
    await write().finally(() => this.recent.set(edits, Date.now() + ECHO_MS));
  }

  /** The handlers last as long as the page. */
  queueHandlers({ workbook: { worksheets } }: Excel.RequestContext) {
    worksheets.onChanged.add(async (event) => this.changed(event));
    worksheets.onCalculated.add(async ({ worksheetId }) => this.cache.outdate(worksheetId, "cells"));
    worksheets.onFormatChanged.add(async (event) => this.formatted(event));
    worksheets.onRowHiddenChanged.add(async ({ worksheetId }) => this.cache.outdate(worksheetId, "formats too"));
    worksheets.onRowSorted.add(async (event) => this.userChanged(event.worksheetId, "formats too"));
    worksheets.onColumnSorted.add(async (event) => this.userChanged(event.worksheetId, "formats too"));
    worksheets.onAdded.add(async () => this.sheetsChanged("add_sheet"));
    worksheets.onDeleted.add(async () => this.sheetsChanged("remove_sheet"));
    worksheets.onSelectionChanged.add((event) => this.selected(event));
    worksheets.onActivated.add(({ worksheetId }) => this.selected({ worksheetId, address: "" }));
    return noResult;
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

  private userChanged(id: string, what: Outdated, areas?: readonly Area[]): void {
    this.cache.outdate(id, what);
    this.emit({ kind: "changed", by: "user", ...(areas && { areas }) });
  }

  private changed(event: Excel.WorksheetChangedEventArgs): void {
    if (event.triggerSource === "ThisLocalAddin" && this.justWrote(() => true)) return;
    const shifts = event.triggerSource === "ThisLocalAddin" ? [] : shiftsIn(event);
    for (const shift of shifts) this.emit({ kind: "shifted", sheetId: event.worksheetId, shift });
    if (event.changeType === "RangeEdited") {
      this.userChanged(event.worksheetId, "cells", this.areasOf(event));
      return;
    }
    // References on other sheets follow the cells that moved.
    this.cache.outdateAll();
    this.userChanged(event.worksheetId, "formats too");
  }

  private formatted(event: Placed): void {
    const areas = this.areasOf(event);
    const isEcho = this.justWrote((edit) => {
      const target = targetOf(edit);
      if (!target) return inExcel(edit).echoesFormats === true;
      return areas?.some((area) => areasOverlap(area, target)) ?? true;
    });
    if (isEcho) this.cache.outdate(event.worksheetId, "cells");
    else this.userChanged(event.worksheetId, "formats too", areas);
  }

  private sheetsChanged(kind: Edit["kind"]): void {
    if (!this.justWrote((edit) => edit.kind === kind)) this.emit({ kind: "changed", by: "user" });
  }
}
