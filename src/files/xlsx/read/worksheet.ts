import { parseRect } from "../../../formula/address.ts";
import { LAST_COLUMN } from "../../../formula/rect.ts";
import { emptySheet, type Line, type Sheet } from "../../../workbook/snapshot.ts";
import { baseWidthToPoints, widthToPoints } from "../column-width.ts";
import type { Tab } from "../package/book.ts";
import type { Package } from "../package/package.ts";
import { parseXml, type XmlElement } from "../xml/element.ts";
import { readCharts } from "./charts.ts";
import { readComments } from "./comments.ts";
import { findFormats } from "./conditional-formats.ts";
import { readFilter } from "./filters.ts";
import { findLinks } from "./links.ts";
import { readPage } from "./page.ts";
import { readPivots } from "./pivots.ts";
import { type SheetContext, withSheetData } from "./sheet-data.ts";
import { readSparklines } from "./sparklines.ts";
import type { Styles } from "./styles.ts";
import { readTables } from "./tables.ts";
import { findValidations } from "./validations.ts";

/** Takes the cells out of the part, so that they are scanned once and only the small remainder becomes a tree. */
function separateCells(xml: string): { settings: XmlElement; sheetData?: string } {
  const opening = /<((?:[\w.-]+:)?sheetData)[\s>]/.exec(xml);
  const closing = opening ? xml.lastIndexOf(`</${opening[1]}`) : -1;
  if (!opening || closing < 0) return { settings: parseXml(xml) };
  const end = xml.indexOf(">", closing) + 1;
  return { settings: parseXml(xml.slice(0, opening.index) + xml.slice(end)), sheetData: xml.slice(opening.index, end) };
}

function readColumns(settings: XmlElement, defaultWidth: number, styles: Styles): Map<number, Line> {
  const lines = new Map<number, Line>();
  for (const run of settings.children("cols").flatMap((list) => list.children("col"))) {
    const width = run.number("width");
    const size = width === undefined ? defaultWidth : widthToPoints(width, styles.defaultFont);
    const style = styles.byIndex[run.number("style") ?? -1];
    const level = run.number("outlineLevel") ?? 0;
    const line: Line = {
      ...(size > 0 && (size !== defaultWidth || run.flag("customWidth")) && { size }),
      ...((run.flag("hidden") || size === 0) && { hidden: true }),
      ...(level > 0 && { level }),
      ...(style && { style }),
    };
    if (Object.keys(line).length === 0) continue;
    const last = Math.min((run.number("max") ?? 0) - 1, LAST_COLUMN);
    for (let column = Math.max(0, (run.number("min") ?? 1) - 1); column <= last; column++) lines.set(column, line);
  }
  return lines;
}

function readView(settings: XmlElement): Pick<Sheet, "gridlines" | "frozen"> {
  const view = settings.child("sheetViews")?.child("sheetView");
  const pane = view?.child("pane");
  const frozen = pane?.get("state")?.startsWith("frozen") && {
    frozen: { rows: pane.number("ySplit") ?? 0, columns: pane.number("xSplit") ?? 0 },
  };
  return { gridlines: view?.flag("showGridLines", true) ?? true, ...frozen };
}

export function readWorksheet(parts: Package, path: string, { name, entry }: Tab, context: SheetContext): Sheet {
  const { settings, sheetData } = separateCells(parts.text(path));
  const blank = emptySheet(name, path);
  const sizes = settings.child("sheetFormatPr");
  const { defaultFont } = context.styles;
  const defaultColumnWidth =
    widthToPoints(sizes?.number("defaultColWidth") ?? 0, defaultFont) ||
    baseWidthToPoints(sizes?.number("baseColWidth") ?? 8, defaultFont);
  const state = entry.get("state");
  const [filter, page] = [readFilter(settings), readPage(settings)];
  const sheet: Sheet = {
    ...blank,
    ...readView(settings),
    visibility: state === "hidden" || state === "veryHidden" ? state : "visible",
    protected: settings.child("sheetProtection")?.flag("sheet") ?? false,
    defaultRowHeight: sizes?.number("defaultRowHeight") || blank.defaultRowHeight,
    defaultColumnWidth,
    columnLines: readColumns(settings, defaultColumnWidth, context.styles),
    merges: (settings.child("mergeCells")?.children() ?? []).flatMap(
      (merge) => parseRect(merge.get("ref") ?? "") ?? [],
    ),
    tables: readTables(parts, path),
    conditionalFormats: findFormats(settings, context.styles).map(({ format }) => format),
    validations: findValidations(settings).flatMap(({ validations }) => validations),
    comments: readComments(parts, path),
    links: findLinks(parts, path, settings).map(({ link }) => link),
    sparklines: readSparklines(settings),
    ...(filter && { filter }),
    ...(page && { page }),
  };
  const filled = sheetData ? withSheetData(sheet, sheetData, context) : sheet;
  return { ...filled, objects: [...readCharts(parts, path, filled), ...readPivots(parts, path)] };
}
