import { type Area, areaOf, type CellAddress } from "../../formula/address.ts";
import { type Position, rectAt } from "../../formula/rect.ts";
import { emptySheet, findSheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { WorkbookEvent, WorkbookReader } from "../../workbook/workbook.ts";
import { unhiddenAt } from "./hidden-lines.ts";
import type { Selection, SheetView } from "./sheet-view.ts";

interface Place {
  readonly snapshot: Snapshot;
  readonly sheet: Sheet;
  readonly selection: Selection;
}

const CORNER: Position = { row: 0, column: 0 };
const selectionOf = (area: Area): Selection => ({ rects: [area], active: { row: area.top, column: area.left } });

/** Keeps the view on the workbook's latest snapshot, and the two agreed on what is selected. */
export class Cursor {
  place: Place;
  private readonly selections = new Map<string, Selection>();
  /** Hidden cells that were gone to. They are drawn until the user goes elsewhere, and stay hidden in the workbook. */
  private unhidden?: Area;
  /** How many of our own `select` calls are under way, whose events are only an echo. */
  private reporting = 0;

  constructor(
    private readonly workbook: WorkbookReader,
    private readonly view: SheetView,
    snapshot: Snapshot,
    private readonly onChange: () => void,
  ) {
    this.place = this.placeIn(snapshot, undefined);
    this.show(this.place);
  }

  get activeCell(): CellAddress {
    return { sheet: this.place.sheet.name, ...this.place.selection.active };
  }

  get areas(): Area[] {
    return this.place.selection.rects.map((rect) => ({ ...rect, sheet: this.place.sheet.name }));
  }

  /** The selected area that holds the active cell. */
  get area(): Area {
    return this.areas.at(-1) ?? areaOf(this.activeCell);
  }

  /** The open sheet, with the hidden lines that were gone to. */
  get shownSheet(): Sheet {
    return this.drawn(this.place.sheet);
  }

  get showsHiddenLines(): boolean {
    return this.shownSheet !== this.place.sheet;
  }

  hideAgain(): void {
    this.unhidden = undefined;
    this.refresh();
  }

  async follow(event: WorkbookEvent): Promise<void> {
    const area = event.kind === "selected" && this.reporting === 0 ? event.areas.at(-1) : undefined;
    const snapshot = await this.workbook.read();
    if (snapshot !== this.place.snapshot) this.moveOn(snapshot);
    if (area) this.bringUp(area);
  }

  /** After the window has changed size, which decides whether frozen lines fit. */
  refresh(): void {
    this.show(this.place);
  }

  goTo(area: Area): void {
    this.bringUp(area);
    this.report();
  }

  openSheet(id: string): void {
    this.show(this.placeIn(this.place.snapshot, id));
    this.report();
  }

  /** The view has already moved. */
  selected(selection: Selection): void {
    this.place = { ...this.place, selection };
    this.selections.set(this.place.sheet.id, selection);
    this.onChange();
    this.report();
  }

  /** Stays on the open sheet, whatever its name and position now, unless it has just been hidden or deleted. */
  private moveOn(snapshot: Snapshot): void {
    const { id, name, visibility } = this.place.sheet;
    const now = snapshot.sheets.find((sheet) => sheet.id === id);
    const stays = now?.visibility === "visible" || now?.visibility === visibility;
    this.show(this.placeIn(snapshot, stays ? id : undefined));
    if (this.place.sheet.name !== name) this.report();
  }

  private bringUp(area: Area): void {
    const sheet = findSheet(this.place.snapshot, area.sheet);
    if (!sheet) return;
    const selection = selectionOf(area);
    this.selections.set(sheet.id, selection);
    this.unhidden = unhiddenAt(sheet, area) === sheet ? undefined : { ...area, sheet: sheet.name };
    this.show({ ...this.place, sheet, selection });
    this.view.reveal(selection.active);
  }

  /** On the sheet with this id, or else on the first that is visible. */
  private placeIn(snapshot: Snapshot, id: string | undefined): Place {
    const { sheets } = snapshot;
    const sheet =
      sheets.find((other) => other.id === id) ??
      sheets.find(({ visibility }) => visibility === "visible") ??
      sheets[0] ??
      emptySheet("", "");
    return { snapshot, sheet, selection: this.selections.get(sheet.id) ?? { rects: [rectAt(CORNER)], active: CORNER } };
  }

  private drawn(sheet: Sheet): Sheet {
    return this.unhidden?.sheet === sheet.name ? unhiddenAt(sheet, this.unhidden) : sheet;
  }

  private show(place: Place): void {
    this.place = place;
    this.view.show(place.snapshot, this.drawn(place.sheet), place.selection);
    this.onChange();
  }

  private report(): void {
    this.reporting++;
    void this.workbook.select(this.area).finally(() => this.reporting--);
  }
}
