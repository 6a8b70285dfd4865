import { type Area, type CellAddress, coalesceCells } from "../../formula/address.ts";
import type { Rect } from "../../formula/rect.ts";
import type { PlacedCell } from "../../workbook/cells.ts";
import { type Cell, emptySheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { cellCount, findBlocks, MOST_CELLS, withinLimit } from "./blocks.ts";
import { type Chunk, cellIn, readChunks } from "./chunk.ts";
import type { Link } from "./link.ts";
import type { SheetOutline } from "./outline.ts";
import { resolveSpans } from "./spans.ts";
import { pause } from "./waiting.ts";

export const BEYOND_LIMIT = `Crossfoot reads at most ${MOST_CELLS.toLocaleString("en-US")} cells of a workbook`;
export const RICH_VALUE = "a picture or linked data type, of which only a placeholder can be read";

/** A sheet's cells with their number formats, and what was learnt in reading them. */
export interface SheetReading {
  readonly sheet: Sheet;
  readonly blocks: readonly Area[];
  /** Where some formula is stored as an array. */
  readonly arraysIn: readonly Rect[];
  readonly unread: Snapshot["unread"];
}

class Gathering {
  readonly rows = new Map<number, Map<number, Cell>>();
  readonly spillsIn: Rect[] = [];
  readonly arraysIn: Rect[] = [];
  readonly dataTableCells: PlacedCell[] = [];
  readonly richCells: CellAddress[] = [];

  async add(chunk: Chunk, signal: AbortSignal | undefined): Promise<void> {
    if (chunk.hasSpills) this.spillsIn.push(chunk.area);
    if (chunk.hasArrays) this.arraysIn.push(chunk.area);
    for (const down of chunk.types.keys()) {
      if (down % 16 === 0) await pause(signal);
      this.#addRow(chunk, down);
    }
  }

  #addRow(chunk: Chunk, down: number): void {
    const { sheet, top, left } = chunk.area;
    const row = top + down;
    const cells = this.rows.get(row) ?? new Map<number, Cell>();
    chunk.types[down]?.forEach((type, across) => {
      const cell = cellIn(chunk, down, across);
      if (!cell) return;
      const column = left + across;
      cells.set(column, cell);
      if (cell.formula?.startsWith("=TABLE(")) this.dataTableCells.push({ row, column, cell });
      else if (type === "RichValue" && !cell.formula && !cell.spilled) this.richCells.push({ sheet, row, column });
    });
    if (cells.size > 0) this.rows.set(row, cells);
  }
}

/** Small sheets go first, so that one vast table of data does not leave the model beside it unread. */
function shareOut(sheets: readonly SheetOutline[], blocks: readonly Area[], room: number) {
  let left = room;
  return sheets
    .map(({ settings }) => ({ settings, own: blocks.filter(({ sheet }) => sheet === settings.name) }))
    .sort((a, b) => cellCount(a.own) - cellCount(b.own))
    .map(({ settings, own }) => {
      own.sort((a, b) => a.top - b.top);
      const { within, beyond } = withinLimit(own, left);
      left -= cellCount(within);
      // Reading from left to right keeps each row's cells in order.
      return { settings, within: within.sort((a, b) => a.left - b.left), beyond, gathering: new Gathering() };
    });
}

/** Reads whole sheets, up to `room` cells in all. The result is by sheet id. */
export async function readSheets(
  link: Link,
  sheets: readonly SheetOutline[],
  room: number,
  signal?: AbortSignal,
): Promise<Map<string, SheetReading>> {
  const used = sheets.flatMap(({ settings, used }) => (used ? [{ sheet: settings.name, ...used }] : []));
  const plans = shareOut(sheets, await findBlocks(link, used, signal), room);
  const blocks = plans.flatMap(({ within }) => within);
  for await (const chunk of readChunks(link, blocks, signal)) {
    await plans.find(({ settings }) => settings.name === chunk.area.sheet)?.gathering.add(chunk, signal);
  }
  const unresolved = plans.map(({ settings, gathering }) => {
    const rows = new Map([...gathering.rows].sort((a, b) => a[0] - b[0]));
    return { ...gathering, sheet: { ...emptySheet(settings.name, settings.id), ...settings, rows, formatsRead: [] } };
  });
  const resolved = await resolveSpans(link, unresolved, signal);
  return new Map(
    plans.flatMap(({ settings, within, beyond, gathering }, index) => {
      const sheet = resolved[index];
      const unread = [
        ...beyond.map((area) => ({ area, reason: BEYOND_LIMIT })),
        ...coalesceCells(gathering.richCells).map((area) => ({ area, reason: RICH_VALUE })),
      ];
      return sheet ? [[settings.id, { sheet, blocks: within, arraysIn: gathering.arraysIn, unread }]] : [];
    }),
  );
}
