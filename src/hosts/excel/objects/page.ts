import { quoteSheet } from "../../../formula/address.ts";
import { rectAt } from "../../../formula/rect.ts";
import type { SetPage } from "../../../workbook/edits/page.ts";
import type { SetName } from "../../../workbook/edits/workbook.ts";
import {
  changePage,
  linesAxis,
  listedAreas,
  MARGINS,
  marginsFrom,
  type PageSetup,
  PRINT_AREA,
  PRINT_TITLES,
  SECTIONS,
  SIDES,
} from "../../../workbook/page.ts";
import type { Queries } from "../queries.ts";
import { rangeOn } from "../ranges.ts";
import type { Writer } from "../writer.ts";

/** In the order of their numbers in a file, from 1. */
const PAPER_TYPES = `Letter LetterSmall Tabloid Ledger Legal Statement Executive A3 A4 A4Small A5 B4 B5 Folio Quatro
  Paper10x14 Paper11x17 Note Envelope9 Envelope10 Envelope11 Envelope12 Envelope14 Csheet Dsheet Esheet EnvelopeDL
  EnvelopeC5 EnvelopeC3 EnvelopeC4 EnvelopeC6 EnvelopeC65 EnvelopeB4 EnvelopeB5 EnvelopeB6 EnvelopeItaly
  EnvelopeMonarch EnvelopePersonal FanfoldUS FanfoldStdGerman FanfoldLegalGerman`.split(/\s+/);

/** Stands for any that Office.js has no name for. */
export const CUSTOM_PAPER = 256;

function queueBreaks(sheet: Excel.Worksheet) {
  const rows = sheet.horizontalPageBreaks.load("items/rowIndex");
  const columns = sheet.verticalPageBreaks.load("items/columnIndex");
  return () => ({
    rowBreaks: rows.items.map(({ rowIndex }) => rowIndex),
    columnBreaks: columns.items.map(({ columnIndex }) => columnIndex),
  });
}

function queuePage(sheet: Excel.Worksheet): () => PageSetup | undefined {
  const layout = sheet.pageLayout.load(["orientation", "paperSize", "zoom", ...SIDES.map((side) => `${side}Margin`)]);
  const [sections, breaks] = [layout.headersFooters.defaultForAllPages.load([...SECTIONS]), queueBreaks(sheet)];
  return () => {
    const { scale, horizontalFitToPages: wide, verticalFitToPages: tall } = layout.zoom;
    return changePage(Object.fromEntries(SECTIONS.map((key) => [key, sections[key]])), {
      landscape: layout.orientation === "Landscape" || null,
      paper: PAPER_TYPES.indexOf(layout.paperSize) + 1 || CUSTOM_PAPER,
      margins: marginsFrom((side) => layout[`${side}Margin`]),
      zoom: scale || { wide: wide ?? 0, tall: tall ?? 0 },
      ...breaks(),
    });
  };
}

export const readPage = (questions: Queries, sheet: string) => questions.ask(sheet, queuePage, "page");

/** One by one, since `removePageBreaks` may take those of the other direction too. */
function setBreaks(
  list: Excel.PageBreakCollection,
  now: readonly number[],
  wanted: readonly number[] | null,
  cellAfter: (line: number) => Excel.Range,
): void {
  for (const [index, line] of [...now.entries()].reverse()) if (!wanted?.includes(line)) list.getItem(index).delete();
  for (const line of wanted ?? []) if (!now.includes(line)) list.add(cellAfter(line));
}

export async function setPage(writer: Writer, { sheet: name, change }: SetPage): Promise<void> {
  const { landscape, paper, margins, zoom, rowBreaks, columnBreaks } = change;
  const now = rowBreaks !== undefined || columnBreaks !== undefined ? await writer.ask(queueBreaks) : undefined;
  await writer.step(`set up the pages of ${quoteSheet(name)}`, (sheet) => {
    const layout = sheet.pageLayout;
    if (landscape !== undefined) layout.orientation = landscape ? "Landscape" : "Portrait";
    const paperType = PAPER_TYPES[(paper ?? 0) - 1];
    if (paperType) layout.paperSize = paperType as Excel.PaperType;
    if (margins !== undefined) for (const side of SIDES) layout[`${side}Margin`] = (margins ?? MARGINS.normal)[side];
    if (zoom && typeof zoom === "object")
      layout.zoom = { horizontalFitToPages: zoom.wide, verticalFitToPages: zoom.tall };
    else if (zoom !== undefined) layout.zoom = { scale: zoom ?? 100 };
    for (const key of SECTIONS)
      if (change[key] !== undefined) layout.headersFooters.defaultForAllPages[key] = change[key] ?? "";
    const cell = (row: number, column: number) => rangeOn(sheet, rectAt({ row, column }));
    if (now && rowBreaks !== undefined)
      setBreaks(sheet.horizontalPageBreaks, now.rowBreaks, rowBreaks, (row) => cell(row, 0));
    if (now && columnBreaks !== undefined)
      setBreaks(sheet.verticalPageBreaks, now.columnBreaks, columnBreaks, (column) => cell(0, column));
  });
}

/** Defines a print area or titles by the page layout, which knows them in any language. Absent if that cannot. */
export function printNameSetter({ name, sheet, definition }: SetName, exists: boolean) {
  const areas = (sheet !== undefined && definition && !definition.hidden && listedAreas(definition.formula)) || [];
  const [first, second] = areas;
  if (!first || areas.some((area) => area.sheet !== sheet)) return undefined;
  if (name === PRINT_AREA && !second)
    return (home: Excel.Worksheet) => home.pageLayout.setPrintArea(rangeOn(home, first));
  if (name !== PRINT_TITLES || !areas.every(linesAxis)) return undefined;
  return (home: Excel.Worksheet) => {
    // Nothing else takes away the titles of one direction.
    if (exists) home.names.getItem(name).delete();
    for (const area of areas)
      home.pageLayout[linesAxis(area) === "rows" ? "setPrintTitleRows" : "setPrintTitleColumns"](rangeOn(home, area));
  };
}
