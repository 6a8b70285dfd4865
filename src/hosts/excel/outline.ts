import { delay } from "es-toolkit";
import { raceSignal } from "race-signal";
import { heightOf, LAST_COLUMN, LAST_ROW, type Rect, widthOf } from "../../formula/rect.ts";
import { refuse } from "../../workbook/errors.ts";
import type { Sheet, Snapshot, Span } from "../../workbook/snapshot.ts";
import type { ReadOptions } from "../../workbook/workbook.ts";
import { type Catalogue, queueCatalogue, queueNames } from "./catalogue.ts";
import { failedWith, type Link, unlessRefused } from "./link.ts";
import { queueParts } from "./parts.ts";
import { queueRect } from "./ranges.ts";

const CALCULATION_POLL_MS = 250;
const LONGEST_CALCULATION_MS = 60_000;

export interface SheetOutline {
  readonly settings: Catalogue["sheets"][number] & Pick<Sheet, "tables" | "objects" | "frozen">;
  /** Around every value and formula. */
  readonly used: Rect | undefined;
  /** Around every format too. */
  readonly formatted: Rect | undefined;
}

/** All of a workbook but its cells. Much of it changes with no event, so each read asks for it again. */
export interface Outline {
  readonly catalogue: Catalogue;
  readonly book: Omit<Snapshot, "sheets" | "unread">;
  readonly sheets: readonly SheetOutline[];
}

function frozenSpan(pane: Rect): Span {
  return {
    rows: pane.bottom === LAST_ROW ? 0 : heightOf(pane),
    columns: pane.right === LAST_COLUMN ? 0 : widthOf(pane),
  };
}

function queueTable(context: Excel.RequestContext, { sheetId: _, ...listed }: Catalogue["tables"][number]) {
  const table = context.workbook.tables.getItem(listed.name);
  const rect = queueRect(table.getRange());
  const columns = table.columns.load("items/name");
  return () => {
    const found = rect();
    return found ? [{ ...listed, rect: found, columns: columns.items.map(({ name }) => name) }] : [];
  };
}

function queuePivot(sheet: Excel.Worksheet, name: string, placed: boolean) {
  const place = placed ? queueRect(sheet.pivotTables.getItem(name).layout.getRange()) : undefined;
  return () => {
    const rect = place?.();
    return { kind: "pivot" as const, name, ...(rect && { rect }) };
  };
}

function queueDetails(context: Excel.RequestContext, catalogue: Catalogue, placePivots: boolean) {
  const parts = queueParts(context, catalogue.partIds);
  const sheets = catalogue.sheets.map((listed) => {
    const sheet = context.workbook.worksheets.getItem(listed.id);
    const isHere = ({ sheetId }: { sheetId: string }) => sheetId === listed.id;
    return {
      listed,
      used: queueRect(sheet.getUsedRangeOrNullObject(true)),
      formatted: queueRect(sheet.getUsedRangeOrNullObject()),
      frozen: queueRect(sheet.freezePanes.getLocationOrNullObject()),
      names: queueNames(sheet.names, listed.name),
      charts: sheet.charts.load("items/name"),
      tables: catalogue.tables.filter(isHere).map((table) => queueTable(context, table)),
      pivots: catalogue.pivots.filter(isHere).map(({ name }) => queuePivot(sheet, name, placePivots)),
    };
  });
  return ({ book }: Catalogue) => ({
    book: { ...book, names: [...book.names, ...sheets.flatMap(({ names }) => names())], parts: parts() },
    sheets: sheets.map(({ listed, used, formatted, frozen, charts, tables, pivots }): SheetOutline => {
      const pane = frozen();
      const objects = [
        ...charts.items.map(({ name }) => ({ kind: "chart" as const, name })),
        ...pivots.map((pivot) => pivot()),
      ];
      const lists = { tables: tables.flatMap((table) => table()), objects };
      return {
        settings: { ...listed, ...lists, ...(pane && { frozen: frozenSpan(pane) }) },
        used: used(),
        formatted: formatted(),
      };
    }),
  });
}

const listsOf = ({ sheets, tables, pivots, partIds }: Catalogue) => JSON.stringify([sheets, tables, pivots, partIds]);

/** Asks for the details of what is expected along with what is there now. They are of use only if the two agree. */
function queueOutline(context: Excel.RequestContext, expected: Catalogue, placePivots: boolean, asksDates = false) {
  const catalogue = queueCatalogue(context, asksDates ? undefined : expected.book.date1904);
  const details = queueDetails(context, expected, placePivots);
  return () => {
    const found = catalogue();
    return { catalogue: found, details: listsOf(found) === listsOf(expected) ? details(found) : undefined };
  };
}

/** A workbook that is open for viewing only may refuse the question about dates. Nearly all count from 1900. */
async function askCatalogue(link: Link, date1904: boolean | undefined, signal?: AbortSignal): Promise<Catalogue> {
  try {
    return await link.batch((context) => queueCatalogue(context, date1904), signal);
  } catch (error) {
    if (!failedWith(error, "AccessDenied")) throw error;
    return link.batch((context) => queueCatalogue(context, false), signal);
  }
}

/** One round trip when the workbook has the same sheets, tables and parts as last time, and two otherwise. */
async function askOutline(link: Link, known: Catalogue | undefined, { fresh, signal }: ReadOptions): Promise<Outline> {
  const ask = (expected: Catalogue, placePivots: boolean, asksDates?: boolean) =>
    link.batch((context) => queueOutline(context, expected, placePivots, asksDates), signal);
  let answer = known && (await unlessRefused(ask(known, true, fresh === true)));
  while (!answer?.details) {
    signal?.throwIfAborted();
    const expected: Catalogue = answer?.catalogue ?? (await askCatalogue(link, known?.book.date1904, signal));
    // A pivot table that has no range to give must not make its workbook unreadable.
    const placed = expected.pivots.length > 0 ? await unlessRefused(ask(expected, true)) : undefined;
    answer = placed ?? (await ask(expected, false));
  }
  return { catalogue: answer.catalogue, ...answer.details };
}

export async function readOutline(link: Link, known: Outline | undefined, options: ReadOptions): Promise<Outline> {
  let outline = await askOutline(link, known?.catalogue, options);
  for (let waited = 0; outline.catalogue.calculating; waited += CALCULATION_POLL_MS) {
    if (waited > LONGEST_CALCULATION_MS)
      refuse("Excel is still calculating after a minute. Try again when it has finished.");
    await raceSignal(delay(CALCULATION_POLL_MS), options.signal);
    outline = await askOutline(link, outline.catalogue, options);
  }
  return outline;
}
