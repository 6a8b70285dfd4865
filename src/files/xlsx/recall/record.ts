import { base64ToUint8Array, uint8ArrayToBase64 } from "uint8array-extras";
import { sameName } from "../../../formula/address.ts";
import { AXES, SERIES_LISTS } from "../../../workbook/charts.ts";
import type { SheetObject } from "../../../workbook/objects.ts";
import { sameData } from "../../../workbook/same-data.ts";
import type { Sheet } from "../../../workbook/snapshot.ts";
import type { Transaction } from "../../../workbook/transaction.ts";
import { Archive } from "../package/archive.ts";
import type { Book } from "../package/book.ts";
import { copyPart } from "../package/copy.ts";
import { Package, type Relationship } from "../package/package.ts";
import { styleElements } from "../read/styles.ts";
import { element, type XmlElement } from "../xml/element.ts";

// A record is a small package of the parts that a removal takes out of a file, at the paths that they had. Those paths
// are the ids of sheets and the sources of tables, charts and pivot tables, so an undo finds them again.

const INDEX = "removed.xml";

/** What a batch takes from one sheet, beyond what its inverse says. */
export interface Removal {
  readonly sheet: Sheet;
  readonly isWhole: boolean;
  /** Of the tables that go or lose a column, the charts and pivot tables that go, and restyled charts. */
  readonly sources: readonly string[];
}

/** Whether the change can take looks with it that a Snapshot does not hold, such as a series' colour. */
export function isRestyled(old: SheetObject, now: SheetObject): boolean {
  const styling = (one: SheetObject) =>
    one.kind === "chart" && [
      one.type,
      one.series?.length,
      SERIES_LISTS.map((key) => one[key]),
      AXES.map(({ title }) => !one[title]),
    ];
  return !sameData(styling(old), styling(now));
}

function lostSources(sheet: Sheet, left: Sheet | undefined): string[] {
  const tables = sheet.tables.filter(({ source, columns }) => {
    const now = left?.tables.find((table) => table.source === source);
    return !now || now.columns.length < columns.length;
  });
  const objects = sheet.objects.filter(
    (old) => !left?.objects.some((now) => now.source === old.source && !isRestyled(old, now)),
  );
  return [...tables, ...objects].flatMap(({ source }) => source ?? []);
}

export function removalsIn(transaction: Transaction): Removal[] {
  const cut = new Set<string | undefined>();
  for (const [{ sheets }, edit] of transaction)
    if (edit.kind === "delete_lines") cut.add(sheets.find(({ name }) => sameName(name, edit.sheet))?.id);
  return transaction.before.sheets.flatMap((sheet) => {
    const left = transaction.after.sheets.find(({ id }) => id === sheet.id);
    const removal = { sheet, isWhole: !left, sources: lostSources(sheet, left) };
    return removal.isWhole || cut.has(sheet.id) || removal.sources.length > 0 ? removal : [];
  });
}

/** What a deletion of lines can take from a worksheet, and a Snapshot does not hold. */
export const PLACED = ["rowBreaks", "colBreaks", "protectedRanges", "scenarios", "ignoredErrors", "sortState"];

const HAS_PLACES = new RegExp(`<(\\w+:)?(drawing|${PLACED.join("|")})\\b`);

/** A record costs as much as a save, so a deletion of plain lines goes without. */
export const needsRecord =
  ({ parts }: Book) =>
  ({ sheet: { id }, isWhole, sources }: Removal): boolean =>
    isWhole || sources.length > 0 || (parts.has(id) && HAS_PLACES.test(parts.text(id)));

/** `book` is the file as it would be saved just before the removals. */
export function recordOf(book: Book, removals: readonly Removal[]): string {
  const [record, copied] = [new Package(new Archive()), new Map<string, string>()];
  const inFile = removals.filter(({ sheet }) => book.parts.has(sheet.id));
  for (const { sheet, isWhole, sources } of inFile) {
    // Cells come back from the journal.
    book.parts.xml(sheet.id).child("sheetData")?.setContent([]);
    for (const source of sources) if (book.parts.has(source)) copyPart(book.parts, record, source, undefined, copied);
    // A sheet that stays keeps its pictures, and only their places are needed.
    const follows = (link: Relationship) => isWhole || link.kind === "drawing" || sources.includes(link.path);
    copyPart(book.parts, record, sheet.id, follows, copied);
  }
  const differentials = styleElements(book.parts.relatedXml(book.path, "styles"), "dxfs");
  const index = element("removed", {}, [
    ...inFile.map(({ sheet, isWhole }) => element("sheet", { path: sheet.id, name: sheet.name, isWhole })),
    ...differentials.map((format) => format.clone()),
  ]);
  record.put(INDEX, "application/xml", index);
  return uint8ArrayToBase64(record.toBytes());
}

/** A record, opened. */
export interface Removed {
  readonly parts: Package;
  /** The worksheets that it has a part for, without their cells. */
  readonly sheets: readonly { readonly path: string; readonly name: string; readonly isWhole: boolean }[];
  /** The formats that its tables name by number. */
  readonly differentials: readonly XmlElement[];
}

export function openRecord(record: string): Removed {
  const parts = new Package(new Archive(base64ToUint8Array(record)));
  const index = parts.xml(INDEX);
  const sheets = index
    .children("sheet")
    .map((entry) => ({ path: entry.get("path") ?? "", name: entry.get("name") ?? "", isWhole: entry.flag("isWhole") }));
  return { parts, sheets, differentials: index.children("dxf") };
}

/** The latest record that has the part. */
export const holderOf = (records: readonly Removed[], path: string | undefined): Removed | undefined =>
  path === undefined ? undefined : records.findLast(({ parts }) => parts.has(path));
