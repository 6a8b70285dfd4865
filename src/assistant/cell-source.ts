import {
  type Attachment,
  type DocumentAttachment,
  openDocument,
  openTable,
  type TableAttachment,
} from "../agent/attachment.ts";
import { sha256Of } from "../agent/attachment-hash.ts";
import { textOf } from "../analysis/structure/headings.ts";
import { type HeldColumn, heldColumns, numbersDown } from "../analysis/ties/control-totals.ts";
import type { Origin, Place } from "../analysis/ties/record.ts";
import { sourcesOf } from "../analysis/ties/sources.ts";
import { isSameFigure, tiesOf } from "../analysis/ties/ties.ts";
import { figuresIn } from "../checks/claims/figures.ts";
import { describeColumn, describeTie, isTied, type Standing, standingOf } from "../checks/ties/describe.ts";
import { valuesIn } from "../checks/ties/page.ts";
import type { CsvDialect } from "../files/csv/dialect.ts";
import type { PdfDocument } from "../files/pdf/document.ts";
import { around, type Box, type PdfPage, type Printed, printedAt } from "../files/pdf/page.ts";
import { type CellAddress, formatCell } from "../formula/address.ts";
import { contains, type Position, WHOLE_SHEET } from "../formula/rect.ts";
import { pageOf } from "../tools/ties/origin.ts";
import { cellAt, valueAt } from "../workbook/cells.ts";
import { emptySnapshot, findSheet, type Sheet, type Snapshot } from "../workbook/snapshot.ts";

/** `taken`: the cell holds it, or held it. `named`: the cell's labels point to it instead. */
export type Marked<Where> = Where & { readonly role: "taken" | "named" };

/** The part of an attachment that a number came from. */
export type Excerpt =
  | {
      readonly kind: "page";
      readonly document: PdfDocument;
      readonly page: PdfPage;
      readonly marks: readonly Marked<Box>[];
    }
  | {
      readonly kind: "table";
      readonly sheet: Sheet;
      readonly date1904: boolean;
      readonly marks: readonly Marked<Position>[];
    }
  | { readonly kind: "image"; readonly file: Extract<Attachment, { kind: "image" }> };

/** Where a cell's number came from. */
export interface CellSource {
  readonly origin: Origin;
  /** `detached`: the file is not at hand. `unfound`: it is, and lacks what the workbook records of it. */
  readonly file: "attached" | "detached" | "unfound";
  readonly standing: Standing;
  readonly text: string;
  readonly excerpt?: Excerpt;
}

interface Recorded extends Pick<CellSource, "origin" | "standing" | "text"> {
  readonly places: readonly Marked<Place>[];
  /** Of a large import, whose rows may since have been sorted. */
  readonly isAnywhereDown?: true;
}

function inColumn(snapshot: Snapshot, cell: CellAddress, column: HeldColumn): Recorded | undefined {
  const { source, area, then } = column;
  const [value, difference] = [valueAt(snapshot, cell), column.difference()];
  if (typeof value !== "number" || !source.bulk) return undefined;
  const [row, across] = [source.bulk.row + cell.row - area.top, source.bulk.column + then.across];
  return {
    origin: source.origin,
    standing: difference ? "changed" : "tied",
    text: describeColumn(column, difference),
    places: difference ? [] : [{ row, column: across, value, line: "", heading: then.heading, role: "taken" }],
    isAnywhereDown: true,
  };
}

function recordedAt(snapshot: Snapshot, cell: CellAddress): Recorded | undefined {
  const tie = tiesOf(snapshot).get(formatCell(cell));
  if (!tie) {
    const column = sourcesOf(snapshot)
      .filter(({ block }) => block?.area.sheet === cell.sheet && contains(block.area, cell.row, cell.column))
      .flatMap(heldColumns)
      .find(({ area }) => area.left === cell.column);
    return column && inColumn(snapshot, cell, column);
  }
  const standing = standingOf(snapshot, tie);
  const named = !isTied(standing) && tie.claim.named;
  const places: Marked<Place>[] = tie.places.map((place) => ({ ...place, role: "taken" }));
  return {
    origin: tie.source.origin,
    standing,
    text: describeTie(snapshot, tie),
    places: named ? [...places, { ...named, role: "named" }] : places,
  };
}

/** In a sentence, only the words of the figure. */
function boxOf({ box, words }: Printed, value: number): Box {
  const figure = figuresIn(words.map(({ text }) => text).join(" ")).find((own) => valuesIn(own).includes(value));
  let start = 0;
  const own = words.filter(({ text }) => {
    const end = start + text.length;
    const isIn = figure && start < figure.end && figure.start < end;
    start = end + 1;
    return isIn;
  });
  return own.length > 0 ? around(own.map((word) => word.box)) : box;
}

/** Each figure is looked for afresh, since a record may be a stranger's, or from a version that laid pages out otherwise. */
async function onPage(file: DocumentAttachment, { origin, places }: Recorded, signal: AbortSignal): Promise<Excerpt> {
  const document = await openDocument(file);
  const page = await document.page(origin.page ?? 1, signal);
  const area = { sheet: page.sheet.name, ...WHOLE_SHEET };
  const source = { ...emptySnapshot(file.name), sheets: [page.sheet] };
  const find = pageOf({ source, area, page, notes: [] })?.search(places.map(({ value }) => value));
  const marks = places.flatMap(({ role, ...place }) => {
    const equal = find?.(place.value, place).filter(({ value }) => value === place.value) ?? [];
    const found =
      equal.find(({ row, column }) => row === place.row && column === place.column) ??
      equal.find(({ line, heading }) => line === place.line && heading === place.heading);
    const printed = found && printedAt(page, found.row, found.column);
    if (!found || !printed) return [];
    return {
      ...(textOf(cellAt(page.sheet, found.row, found.column)) ? boxOf(printed, found.value) : printed.box),
      role,
    };
  });
  return { kind: "page", document, page, marks };
}

async function inTable(
  file: TableAttachment,
  { origin, places, isAnywhereDown }: Recorded,
): Promise<Excerpt | undefined> {
  const { snapshot } = await openTable({ ...file, dialect: origin.dialect as CsvDialect | undefined });
  const sheet = origin.sheet === undefined ? snapshot.sheets[0] : findSheet(snapshot, origin.sheet);
  if (!sheet) return undefined;
  const marks = places.flatMap(({ row, column, value, role }) => {
    const cell = cellAt(sheet, row, column);
    // A figure may have been read from a text, or calculated.
    if (cell && (typeof cell.value !== "number" || isSameFigure(cell.value, value))) return { row, column, role };
    if (isAnywhereDown)
      for (const [other, own] of numbersDown(sheet, WHOLE_SHEET, column))
        if (isSameFigure(own, value)) return { row: other, column, role };
    return [];
  });
  return { kind: "table", sheet, date1904: snapshot.date1904, marks };
}

export async function sourceOf(
  snapshot: Snapshot,
  cell: CellAddress,
  attachments: readonly Attachment[],
  signal: AbortSignal,
): Promise<CellSource | undefined> {
  const recorded = recordedAt(snapshot, cell);
  if (!recorded) return undefined;
  const { origin, standing, text, places } = recorded;
  const file = attachments[(await Promise.all(attachments.map(sha256Of))).indexOf(origin.sha256)];
  if (!file) return { origin, standing, text, file: "detached" };
  if (file.kind === "image") return { origin, standing, text, file: "attached", excerpt: { kind: "image", file } };
  const excerpt = await (file.kind === "document" ? onPage(file, recorded, signal) : inTable(file, recorded));
  const isFound = excerpt !== undefined && "marks" in excerpt && excerpt.marks.length === places.length;
  return { origin, standing, text, file: isFound ? "attached" : "unfound", excerpt };
}
