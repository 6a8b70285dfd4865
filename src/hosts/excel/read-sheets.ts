import { type Area, type CellAddress, coalesceCells } from "../../formula/address.ts";
import type { Rect } from "../../formula/rect.ts";
import type { PlacedCell } from "../../workbook/cells.ts";
import { type Cell, emptySheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { CELLS_PER_READ, cellCount, findBlocks, MOST_CELLS, withinLimit } from "./blocks.ts";
import { CHUNKS, type Chunk, cellIn } from "./chunk.ts";
import { unlessRefused } from "./failure.ts";
import { lacking } from "./lacks.ts";
import type { SheetOutline } from "./outline.ts";
import type { CellQuestion, Queries } from "./queries.ts";
import { BYTES_PER_BATCH } from "./rounds.ts";
import { resolveSpans } from "./spans.ts";
import { pause } from "./waiting.ts";

/** When it takes several batches anyway they are smaller, since parsing a response holds up the pane. */
const CELLS_PER_LONG_READ = 30_000;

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
function shareOut(found: readonly { outline: SheetOutline; blocks: Area[] | undefined }[], room: number) {
  let left = room;
  return found
    .toSorted((a, b) => cellCount(a.blocks ?? []) - cellCount(b.blocks ?? []))
    .map(({ outline, blocks }) => {
      const { within, beyond } = withinLimit(blocks?.sort((a, b) => a.top - b.top) ?? [], left);
      left -= cellCount(within);
      // Reading from left to right keeps each row's cells in order.
      return { settings: outline.settings, within: blocks && within.sort((a, b) => a.left - b.left), beyond };
    });
}

type Plan = ReturnType<typeof shareOut>[number];

async function readSheet(questions: Queries, { settings, within, beyond }: Plan, chunks: CellQuestion<Chunk>) {
  const empty: Sheet = { ...emptySheet(settings.name, settings.id), ...settings, formatsRead: [] };
  const read = async (blocks: readonly Area[]): Promise<SheetReading> => {
    const gathering = new Gathering();
    const answers = await Promise.all(blocks.map((block) => questions.askCells(settings.id, block, chunks)));
    for (const chunk of answers.flat()) await gathering.add(chunk, questions.signal);
    const rows = new Map([...gathering.rows].sort((a, b) => a[0] - b[0]));
    const unread = [
      ...beyond.map((area) => ({ area, reason: BEYOND_LIMIT })),
      ...coalesceCells(gathering.richCells).map((area) => ({ area, reason: RICH_VALUE, what: "values" })),
    ];
    const sheet = await resolveSpans(questions, { ...gathering, sheet: { ...empty, rows } });
    return { sheet, blocks, arraysIn: gathering.arraysIn, unread };
  };
  const reading = within && (await unlessRefused(read(within)));
  return reading ?? { sheet: empty, blocks: [], arraysIn: [], unread: [lacking("cells", settings.name)] };
}

/** Reads whole sheets, up to `room` cells in all. */
export async function readSheets(
  questions: Queries,
  sheets: readonly SheetOutline[],
  room: number,
): Promise<SheetReading[]> {
  const blocksOf = async ({ settings, used }: SheetOutline) =>
    used === null ? undefined : used ? unlessRefused(findBlocks(questions, { sheet: settings.name, ...used })) : [];
  const found = await Promise.all(sheets.map(async (outline) => ({ outline, blocks: await blocksOf(outline) })));
  const plans = shareOut(found, room);
  const isLong = cellCount(plans.flatMap(({ within }) => within ?? [])) > CELLS_PER_READ;
  const chunks = isLong ? { ...CHUNKS, bytesPerCell: BYTES_PER_BATCH / CELLS_PER_LONG_READ } : CHUNKS;
  return Promise.all(plans.map((plan) => readSheet(questions, plan, chunks)));
}
