import {
  type ICommandInfo,
  ICommandService,
  type Injector,
  InterceptorEffectEnum,
  type IRange,
  LifecycleService,
  LifecycleStages,
  mergeWorksheetSnapshotWithDefault,
  ThemeService,
  type Univer,
  UniverInstanceType,
  type Workbook,
} from "@univerjs/core";
import {
  DeltaColumnWidthCommand,
  getPrimaryForRange,
  INTERCEPTOR_POINT,
  InsertSheetMutation,
  IRenderManagerService,
  RemoveSheetMutation,
  ScrollToCellCommand,
  SetSelectionsOperation,
  SetWorksheetActiveOperation,
  SetWorksheetColAutoWidthCommand,
  SheetInterceptorService,
  SheetScrollManagerService,
  SheetSkeletonManagerService,
  SheetsSelectionsService,
} from "@univerjs/preset-sheets-core";
import { type Position, type Rect, rectAt } from "../../formula/rect.ts";
import { type Looks, looksOf } from "../../render/conditional/looks.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { cellDataOf, markFilled } from "./cell-data.ts";
import { type Placement, placementOf } from "./placement.ts";
import { type Layout, layoutOf, toRange, toRect } from "./sheet-data.ts";
import { createViewer } from "./univer.ts";

export interface Selection {
  /** The last is the one being worked in. */
  readonly rects: readonly Rect[];
  readonly active: Position;
}

/** What the user does with the mouse, or by way of `run`. */
interface ViewListener {
  selected(selection: Selection): void;
  /** By this many pixels, or to fit. */
  resized(column: number, by: number | "fit"): void;
  scrolled(): void;
}

/** Univer's worksheet for one of ours. It is replaced when its layout changes. */
interface Page {
  readonly id: string;
  readonly layout: Layout;
  readonly rows: Sheet["rows"];
}

const UNIT = "grid";
const SCROLLS_OR_ZOOMS = /scroll|zoom/;

/** Shows one sheet of a Snapshot at a time. Univer asks for each cell as it comes into view, so size costs little. */
export class SheetView {
  listener?: ViewListener;
  private readonly univer: Univer;
  private readonly injector: Injector;
  private readonly book: Workbook;
  private readonly pages = new Map<string, Page>();
  private pagesMade = 0;
  private reveals = 0;
  private shown?: { snapshot: Snapshot; sheet: Sheet; looks: Looks; page: Page };
  /** While we move Univer's selection ourselves, which is no news to the listener. */
  private isQuiet = false;

  /** Univer starts in stages, and can scroll and select only once it has rendered. */
  static async open(container: HTMLElement): Promise<SheetView> {
    const view = new SheetView(container);
    await view.injector.get(LifecycleService).onStage(LifecycleStages.Rendered);
    // Univer puts its canvas first in the page's tab order, but the keyboard belongs to the cell editor.
    view.render()?.engine.getCanvasElement().setAttribute("tabindex", "-1");
    return view;
  }

  private constructor(private readonly container: HTMLElement) {
    this.univer = createViewer(container, (command) => this.passOn(command));
    this.injector = this.univer.__getInjector();
    this.book = this.univer.createUnit(UniverInstanceType.UNIVER_SHEET, { id: UNIT });
    this.injector.get(SheetInterceptorService).intercept(INTERCEPTOR_POINT.CELL_CONTENT, {
      priority: Number.MAX_SAFE_INTEGER,
      effect: InterceptorEffectEnum.Value | InterceptorEffectEnum.Style,
      handler: (_mark, { worksheet, row, col }) => {
        if (this.shown?.page.id !== worksheet.getSheetId()) return {};
        const merge = worksheet.getMergedCell(row, col);
        const rect =
          merge?.startRow === row && merge.startColumn === col ? toRect(merge) : rectAt({ row, column: col });
        const { snapshot, sheet, looks } = this.shown;
        return cellDataOf(snapshot, sheet, looks, rect, this.injector.get(ThemeService).darkMode);
      },
    });
    this.injector.get(SheetsSelectionsService).selectionMoveEnd$.subscribe((selections) => {
      const primary = selections?.findLast((selection) => selection.primary)?.primary;
      if (this.isQuiet || !this.shown || !selections || !primary) return;
      const active = { row: primary.startRow, column: primary.startColumn };
      this.listener?.selected({ rects: selections.map(({ range }) => toRect(range)), active });
    });
    this.injector
      .get(ICommandService)
      .onCommandExecuted(({ id }) => SCROLLS_OR_ZOOMS.test(id) && this.listener?.scrolled());
  }

  show(snapshot: Snapshot, sheet: Sheet, selection: Selection): void {
    const old = this.pages.get(sheet.id);
    const layout = layoutOf(snapshot, sheet, {
      selected: selection.active,
      before: old?.layout,
      container: this.container,
    });
    const kept = old && JSON.stringify(old.layout) === JSON.stringify(layout) ? old : undefined;
    const page = { id: kept?.id ?? `page${++this.pagesMade}`, layout, rows: sheet.rows };
    this.pages.set(sheet.id, page);
    this.shown = { snapshot, sheet, looks: looksOf(snapshot, sheet), page };
    this.isQuiet = true;
    if (!kept)
      this.runNow(InsertSheetMutation.id, {
        index: 0,
        sheet: mergeWorksheetSnapshotWithDefault({ ...layout, id: page.id, name: page.id }),
      });
    const worksheet = this.book.getSheetBySheetId(page.id);
    if (worksheet) markFilled(worksheet, sheet.rows, kept?.rows);
    if (old && !kept) this.handOverScroll(old, page);
    if (this.book.getActiveSheet() !== worksheet) this.runNow(SetWorksheetActiveOperation.id, {});
    if (old && !kept) this.runNow(RemoveSheetMutation.id, { subUnitId: old.id });
    const selections = selection.rects.map((rect, index) => ({
      range: toRange(rect, layout),
      primary:
        worksheet && index === selection.rects.length - 1
          ? getPrimaryForRange(toRange(rectAt(selection.active), layout), worksheet)
          : null,
    }));
    this.runNow(SetSelectionsOperation.id, { selections });
    this.isQuiet = false;
    this.repaint();
  }

  /** Univer learns how far a new page can scroll only when it next draws, so the scroll is made again after that. */
  reveal(position: Position): void {
    const scroll = () =>
      this.shown && this.runNow(ScrollToCellCommand.id, { range: toRange(rectAt(position), this.shown.page.layout) });
    const [asked, pageId] = [++this.reveals, this.shown?.page.id];
    scroll();
    requestAnimationFrame(() =>
      requestAnimationFrame(() => asked === this.reveals && pageId === this.shown?.page.id && scroll()),
    );
  }

  /** Runs one of Univer's commands for moving the selection. */
  run(id: string, parameters: object): void {
    void this.injector.get(ICommandService).executeCommand(id, parameters);
  }

  boxOf(place: Position | Rect): Placement | undefined {
    const render = this.render();
    const rect = "row" in place ? rectAt(place) : place;
    return render ? placementOf(render, this.book.getActiveSheet(), rect) : undefined;
  }

  setDark(dark: boolean): void {
    this.injector.get(ThemeService).setDarkMode(dark);
    if (this.shown) this.repaint();
  }

  dispose(): void {
    this.shown = undefined;
    this.univer.dispose();
  }

  private runNow(id: string, parameters: object): void {
    const commands = this.injector.get(ICommandService);
    commands.syncExecuteCommand(id, { unitId: UNIT, subUnitId: this.shown?.page.id, ...parameters });
  }

  private render() {
    return this.injector.get(IRenderManagerService).getRenderUnitById(UNIT);
  }

  private handOverScroll(from: Page, to: Page): void {
    const scrolls = this.render()?.with(SheetScrollManagerService);
    const scroll = scrolls?.getScrollStateByParam({ unitId: UNIT, sheetId: from.id });
    if (scroll) scrolls?.setValidScrollState({ ...scroll, unitId: UNIT, sheetId: to.id });
  }

  private repaint(): void {
    const render = this.render();
    render?.with(SheetSkeletonManagerService).reCalculate();
    render?.mainComponent?.makeForceDirty?.(true);
    render?.scene.makeDirty();
  }

  /** Dragging a column's edge is the one change that the grid can ask for. */
  private passOn({ id, params = {} }: ICommandInfo): void {
    const { anchorCol, deltaX, ranges } = params as { anchorCol?: number; deltaX?: number; ranges?: IRange[] };
    if (id === DeltaColumnWidthCommand.id && anchorCol !== undefined && deltaX)
      this.listener?.resized(anchorCol, deltaX);
    if (id === SetWorksheetColAutoWidthCommand.id && ranges?.[0]) this.listener?.resized(ranges[0].startColumn, "fit");
  }
}
