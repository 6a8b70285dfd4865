import { messageOf } from "../../../base/wording.ts";
import { coalesceCells } from "../../../formula/address.ts";
import { cellsIn, withCells } from "../../../workbook/cells.ts";
import { WorkbookError } from "../../../workbook/errors.ts";
import { PARTS_NAMESPACE, partsFromXml } from "../../../workbook/parts/xml.ts";
import {
  type Calculation,
  type DefinedName,
  emptySnapshot,
  type Sheet,
  type Snapshot,
} from "../../../workbook/snapshot.ts";
import { shownFormula } from "../formulas/shown.ts";
import { cellCounter } from "../limits.ts";
import type { OpenedFile } from "../opened-file.ts";
import { type Book, type Tab, tabsOf } from "../package/book.ts";
import type { Relationship } from "../package/package.ts";
import type { XmlElement } from "../xml/element.ts";
import { decodeText } from "../xml/escape.ts";
import { readLinkedBooks } from "./linked-books.ts";
import { readNewerErrors } from "./rich-values.ts";
import type { SheetContext } from "./sheet-data.ts";
import { readSharedStrings } from "./strings.ts";
import { readStyles } from "./styles.ts";
import { readWorksheet } from "./worksheet.ts";

const RICH_VALUE = "a picture or linked data type, which the file gives as #VALUE!";

/** Crossfoot's own documents, and which of the file's custom XML parts holds them. */
export function findStoredParts(book: Book): { link: Relationship; stored: Snapshot["parts"] } | undefined {
  for (const link of book.parts.related(book.path, "customXml")) {
    const xml = book.parts.text(link.path);
    if (xml.includes(PARTS_NAMESPACE)) return { link, stored: partsFromXml(xml) ?? {} };
  }
  return undefined;
}

/** The paths of the sheets, tables and pivot tables that a slicer, a timeline or a query may be tied to. */
function connectedParts(book: Book): string[] {
  const { parts } = book;
  const hasSlicers = parts.related(book.path).some(({ kind }) => kind === "slicerCache" || kind === "timelineCache");
  return tabsOf(book).flatMap(({ link: sheet }) =>
    (sheet ? parts.related(sheet.path) : []).flatMap(({ kind, path }) => {
      if (kind === "slicer" || kind === "timeline") return sheet?.path ?? [];
      const isQuery = kind === "table" && parts.related(path).length > 0;
      return isQuery || (hasSlicers && (kind === "table" || kind === "pivotTable")) ? path : [];
    }),
  );
}

/** Undefined for the names that Excel keeps for itself and never lists: filter ranges and stubs of new functions. */
export function readName(entry: XmlElement, tabs: readonly Tab[]): DefinedName | undefined {
  const stored = decodeText(entry.get("name") ?? "");
  if (/^_xl(?!nm\.[^_])[a-z]+\./i.test(stored) || !entry.text) return undefined;
  const sheet = tabs[entry.number("localSheetId") ?? -1]?.name;
  return {
    name: stored.replace(/^_xlnm\./i, ""),
    formula: shownFormula(decodeText(entry.text)),
    ...(sheet !== undefined && { sheet }),
    ...(entry.flag("hidden") && { hidden: true }),
  };
}

function readCalculation(settings: XmlElement | undefined, usual: Calculation): Calculation {
  const mode = settings?.get("calcMode");
  return {
    mode: mode === "manual" ? mode : mode === "autoNoTable" ? "automaticExceptTables" : "automatic",
    iterate: settings?.flag("iterate") ?? usual.iterate,
    maxIterations: settings?.number("iterateCount") ?? usual.maxIterations,
    maxChange: settings?.number("iterateDelta") ?? usual.maxChange,
  };
}

function readSheet({ parts }: Book, tab: Tab, context: SheetContext): Sheet {
  try {
    if (!tab.link) throw new Error("its part is missing");
    return readWorksheet(parts, tab.link.path, tab, context);
  } catch (error) {
    throw error instanceof WorkbookError ? error : new Error(`in the sheet "${tab.name}", ${messageOf(error)}`);
  }
}

/** Libraries that cannot calculate save 0 for every result, and ask Excel to calculate on opening. */
function withoutPlaceholders(sheets: readonly Sheet[]): readonly Sheet[] {
  for (const sheet of sheets) {
    for (const { cell } of cellsIn(sheet)) if (cell.formula !== undefined && cell.value !== 0) return sheets;
  }
  return sheets.map((sheet) => {
    const results = [...cellsIn(sheet)].filter(({ cell }) => cell.formula !== undefined || cell.spilled);
    return withCells(
      sheet,
      results.map((placed) => ({ ...placed, cell: { ...placed.cell, value: null } })),
    );
  });
}

/** Excel lists a module sheet from before 1997 as a tab with no part. */
const isWorksheet = ({ link, entry }: Tab): boolean => (link ? link.kind === "worksheet" : !!entry.relationshipId);

export function readBook(book: Book, name: string): OpenedFile {
  const root = book.parts.xml(book.path);
  const tabs = tabsOf(book);
  const date1904 = root.child("workbookPr")?.flag("date1904") ?? false;
  const context: SheetContext = {
    strings: readSharedStrings(book),
    newerErrors: readNewerErrors(book),
    styles: readStyles(book),
    date1904,
    countCell: cellCounter(),
    richCells: [],
  };
  const sheets = tabs.filter(isWorksheet).map((tab) => readSheet(book, tab, context));
  const linkedBooks = readLinkedBooks(book, context);
  const blank = emptySnapshot(name);
  const otherTabs = tabs.filter((tab) => !isWorksheet(tab)).map((tab) => tab.name);
  return {
    snapshot: {
      ...blank,
      sheets: root.child("calcPr")?.flag("fullCalcOnLoad") ? withoutPlaceholders(sheets) : sheets,
      names: (root.child("definedNames")?.children() ?? []).flatMap((entry) => readName(entry, tabs) ?? []),
      calculation: readCalculation(root.child("calcPr"), blank.calculation),
      date1904,
      ...(root.child("calcPr")?.flag("fullPrecision", true) === false && { precisionAsDisplayed: true }),
      ...(linkedBooks.length > 0 && { linkedBooks }),
      defaultFont: context.styles.defaultFont,
      parts: findStoredParts(book)?.stored ?? {},
      unread: coalesceCells(context.richCells).map((area) => ({ area, reason: RICH_VALUE, what: "values" })),
    },
    format: "xlsx",
    notes: otherTabs.map((tab) => `"${tab}" is a chart or macro sheet, so it is not shown. Saving keeps it.`),
    otherTabs,
    connected: connectedParts(book),
    structureProtected: root.child("workbookProtection")?.flag("lockStructure") ?? false,
  };
}
