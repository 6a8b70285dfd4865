import { atom } from "nanostores";
import { messageOf } from "../../base/wording.ts";
import { areaOf, formatCell } from "../../formula/address.ts";
import type { LocalWorkbook } from "../../hosts/local/local-workbook.ts";
import { findCell } from "../../workbook/cells.ts";
import { type Edit, targetOf } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import { movesCells } from "../../workbook/moves.ts";
import { resolveArea } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { Transaction } from "../../workbook/transaction.ts";
import { requirePossible } from "../../workbook/validate.ts";
import type { WorkbookEvent } from "../../workbook/workbook.ts";
import { type Copied, copy, pasteEdits } from "../typing/clipboard.ts";
import { type Draft, followRename, isPointing, pointAt } from "../typing/draft.ts";
import { entryText } from "../typing/entry.ts";
import { clearingEdits, typingEdits } from "../typing/entry-edits.ts";
import { TypingHistory } from "../typing/history.ts";
import { objection } from "../typing/validation.ts";
import { Cursor } from "./cursor.ts";
import { resizeEdit } from "./sheet-data.ts";
import { type Selection, SheetView } from "./sheet-view.ts";
import { loadFonts } from "./univer.ts";

const OWN_COPY = "application/x-crossfoot-cells";

/** What the grid shows and the user does in it. Every change goes to the workbook, and comes back as an event. */
export class GridStore {
  draft?: Draft;
  /** Why the user's last action did not happen. */
  problem?: string;
  /** What is amiss with an entry that was let in. */
  warning?: string;
  /** Counts changes, for React. */
  readonly version = atom(0);
  readonly cursor: Cursor;
  private readonly history: TypingHistory;
  private readonly unsubscribe: () => void;
  /** `id` goes on the clipboard beside the text, which another program could put there too. */
  private copied?: { readonly id: string; readonly cells: Copied; readonly moves: number };
  /** The user's changes wait their turn, since typing can outrun a recalculation. */
  private queue: Promise<void> = Promise.resolve();

  static async open(container: HTMLElement, workbook: LocalWorkbook): Promise<GridStore> {
    const [view] = await Promise.all([SheetView.open(container), loadFonts()]);
    return new GridStore(view, workbook, await workbook.read());
  }

  private constructor(
    readonly view: SheetView,
    private readonly workbook: LocalWorkbook,
    snapshot: Snapshot,
  ) {
    this.history = new TypingHistory(workbook);
    this.cursor = new Cursor(workbook, view, snapshot, () => this.update({}));
    view.listener = {
      selected: (selection) => this.selected(selection),
      resized: (column, by) => this.change((snapshot) => [resizeEdit(snapshot, this.cursor.place.sheet, column, by)]),
      scrolled: () => (this.draft || this.cursor.place.sheet.objects.length > 0) && this.update({}),
    };
    this.unsubscribe = workbook.subscribe((event) => void this.follow(event));
  }

  /** What the formula bar shows. */
  get text(): string {
    const { snapshot } = this.cursor.place;
    return this.draft?.text ?? entryText(findCell(snapshot, this.cursor.activeCell), snapshot.date1904);
  }

  type(text: string, keepsArrows = this.draft?.keepsArrows ?? false): void {
    const { cell = this.cursor.activeCell, pointedFrom } = this.draft ?? {};
    if (pointedFrom !== undefined && cell.sheet === this.cursor.place.sheet.name) this.cursor.goTo(areaOf(cell));
    if (!this.draft) this.view.reveal(cell);
    this.update({ draft: { cell, text, keepsArrows } });
  }

  /** Enters the draft, if any. False when it cannot be entered, in which case it stays to be corrected. */
  commit(): boolean {
    const { draft } = this;
    if (!draft) return true;
    const { snapshot } = this.cursor.place;
    const keep = (error: unknown) => this.update({ draft: this.draft ?? draft, problem: messageOf(error) });
    try {
      // Entering a cell's own text again would round its number to the digits shown, or end its array.
      const isUnchanged = draft.text === entryText(findCell(snapshot, draft.cell), snapshot.date1904);
      const edits = isUnchanged ? [] : typingEdits(snapshot, draft.cell, draft.text);
      requirePossible(new Transaction(snapshot, edits));
      const broken = objection(this.workbook, snapshot, draft.cell, edits);
      if (broken?.stops) refuse(broken.message);
      this.cancel();
      this.update({ warning: broken?.message });
      this.queue = this.queue.then(() => this.history.enter(edits)).catch(keep);
      return true;
    } catch (error) {
      keep(error);
      return false;
    }
  }

  /** Drops the draft, and comes back from wherever it pointed. */
  cancel(): void {
    const { draft } = this;
    this.update({ draft: undefined, problem: undefined, warning: undefined });
    if (draft && formatCell(draft.cell) !== formatCell(this.cursor.activeCell)) this.cursor.goTo(areaOf(draft.cell));
  }

  openSheet(id: string): void {
    if ((this.draft && isPointing(this.draft)) || this.commit()) this.cursor.openSheet(id);
  }

  /** To an address or a name. */
  goTo(text: string): void {
    const { snapshot, sheet } = this.cursor.place;
    if (this.commit()) this.attempt(() => this.cursor.goTo(resolveArea(snapshot, text, sheet.name)));
  }

  clear(): void {
    const { areas, shownSheet } = this.cursor;
    this.change((snapshot) => clearingEdits(snapshot, areas, shownSheet));
  }

  copy(clipboard: DataTransfer): void {
    this.attempt(() => {
      const { place, area, shownSheet } = this.cursor;
      const [id, cells] = [String(Math.random()), copy(place.snapshot, area, shownSheet)];
      this.copied = { id, cells, moves: this.workbook.moves.length };
      clipboard.setData("text/plain", cells.text);
      clipboard.setData(OWN_COPY, id);
    });
  }

  paste(clipboard: DataTransfer): void {
    const { copied } = this;
    const { area, shownSheet } = this.cursor;
    // Once cells have moved, the addresses in copied formulas no longer mean what they did.
    const isOwn =
      copied?.id === clipboard.getData(OWN_COPY) && !this.workbook.moves.slice(copied.moves).some(movesCells);
    const source = isOwn ? copied.cells : clipboard.getData("text/plain");
    this.change((snapshot) => pasteEdits(snapshot, area, source, shownSheet));
  }

  travel(direction: "undo" | "redo"): void {
    this.enqueue(async () => {
      const edit = (await this.history[direction]()).find(({ kind }) => kind === "set_cells");
      const area = edit && targetOf(edit);
      if (area) this.cursor.goTo(area);
    });
  }

  calculate(): void {
    this.enqueue(() => this.workbook.calculate());
  }

  refuse(problem: string): void {
    this.update({ problem });
  }

  dispose(): void {
    this.unsubscribe();
    this.view.dispose();
  }

  private async follow(event: WorkbookEvent): Promise<void> {
    const before = this.cursor.place.snapshot;
    await this.cursor.follow(event);
    if (this.draft) this.update({ draft: followRename(this.draft, before, this.cursor.place.snapshot) });
  }

  private selected(selection: Selection): void {
    const { draft } = this;
    if (draft && isPointing(draft)) {
      this.cursor.selected(selection);
      this.update({ draft: pointAt(draft, this.cursor.area) });
    } else if (!draft || this.commit()) this.cursor.selected(selection);
    else this.cursor.goTo(areaOf(draft.cell));
  }

  private change(editsFor: (snapshot: Snapshot) => Edit[]): void {
    this.enqueue(async () => this.history.enter(editsFor(await this.workbook.read())));
  }

  private enqueue(action: () => Promise<void>): void {
    this.update({ problem: undefined, warning: undefined });
    this.queue = this.queue.then(action).catch((error) => this.refuse(messageOf(error)));
  }

  private attempt(action: () => void): void {
    try {
      this.update({ problem: undefined });
      action();
    } catch (error) {
      this.refuse(messageOf(error));
    }
  }

  private update(change: Partial<Pick<GridStore, "draft" | "problem" | "warning">>): void {
    Object.assign(this, change);
    this.version.set(this.version.get() + 1);
  }
}
