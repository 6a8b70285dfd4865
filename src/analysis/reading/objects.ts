import { counted, someOf } from "../../base/wording.ts";
import { formatPosition, formatRect } from "../../formula/address.ts";
import { contains, covers, overlaps, type Rect, WHOLE_SHEET } from "../../formula/rect.ts";
import { linesRect } from "../../formula/shift.ts";
import { linesOf, runsOf } from "../../workbook/lines.ts";
import type { SheetObject } from "../../workbook/objects.ts";
import type { ColumnFilter, ConditionalFormat, Validation } from "../../workbook/rules.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { describeSetup } from "../print/describe.ts";
import { oneLine, quote, shortQuote } from "./notation.ts";
import { describeChart, describeFilters, describeFormat, describeLayout, describeValidation } from "./rules.ts";

const MOST_OF_A_KIND = 8;
const LONGEST_COMMENT = 300;

function few<Item>(noun: string, items: readonly Item[], describe: (item: Item) => string): string[] {
  const shown = items.slice(0, MOST_OF_A_KIND).map((item) => oneLine(`${noun} ${describe(item)}`));
  const more = items.length - shown.length;
  return more > 0 ? [...shown, `[${counted(more, `more ${noun.toLowerCase()}`)}: read a smaller range]`] : shown;
}

const showing = (filters: readonly ColumnFilter[], rect: Rect): string =>
  filters.length > 0 ? `, showing ${describeFilters(filters, rect)}` : "";

function objectText(object: SheetObject): string {
  const what = object.kind === "chart" ? describeChart(object) : object.layout && describeLayout(object.layout);
  return `${quote(object.name)}${object.rect ? ` ${formatRect(object.rect)}` : ""}${what ? `: ${what}` : ""}`;
}

const formatText = (format: ConditionalFormat) =>
  `${someOf(format.rects.map(formatRect), MOST_OF_A_KIND)}: ${describeFormat(format)}`;

const validationText = ({ rect, rule }: Validation) => `${formatRect(rect)}: ${describeValidation(rule)}`;

/** The charts that begin in an area. */
export function describeCharts({ objects }: Sheet, area: Rect): string[] {
  const charts = objects.filter(
    ({ kind, rect }) => kind === "chart" && contains(area, rect?.top ?? 0, rect?.left ?? 0),
  );
  return few("Chart", charts, objectText);
}

/** Frozen panes, merges and groups, in one line. */
function layoutOf(sheet: Sheet, area: Rect): string[] {
  const groups = (["rows", "columns"] as const).flatMap((axis) => {
    const lines = linesOf(sheet, axis);
    const runs = runsOf(
      [...lines.keys()].sort((a, b) => a - b),
      (index) => (lines.get(index)?.level ? true : undefined),
    );
    return runs.map(({ first, last }) => linesRect(axis, [first, last]));
  });
  const places = (rects: readonly Rect[]) =>
    someOf(rects.filter((rect) => overlaps(rect, area)).map(formatRect), MOST_OF_A_KIND);
  const { frozen } = sheet;
  const parts = [
    frozen && covers(area, WHOLE_SHEET) && `Frozen at ${formatPosition({ row: frozen.rows, column: frozen.columns })}`,
    places(sheet.merges) && `Merged ${places(sheet.merges)}`,
    sheet.mergesUnread && "Merged cells were not read.",
    places(groups) && `Grouped ${places(groups)}`,
  ].filter(Boolean);
  return parts.length > 0 ? [parts.join(". ")] : [];
}

/** What an area holds besides its cells, a line each. */
export function describeObjects(snapshot: Snapshot, sheet: Sheet, area: Rect): string[] {
  const here = <Item extends { readonly rect?: Rect }>(items: readonly Item[]) =>
    items.filter(({ rect }) => (rect ? overlaps(rect, area) : covers(area, WHOLE_SHEET)));
  const objects = (kind: SheetObject["kind"]) => here(sheet.objects).filter((object) => object.kind === kind);
  const formats = sheet.conditionalFormats.filter(({ rects }) => rects.some((rect) => overlaps(rect, area)));
  const comments = sheet.comments.filter(({ row, column }) => contains(area, row, column));
  const setup = covers(area, WHOLE_SHEET) && describeSetup(snapshot, sheet);
  return [
    ...here(sheet.tables).map(
      ({ name, rect, filters = [] }) => `Excel table ${oneLine(name)} is ${formatRect(rect)}${showing(filters, rect)}`,
    ),
    ...here(sheet.filter ? [sheet.filter] : []).map(
      ({ rect, columns }) => `Filter on ${formatRect(rect)}${showing(columns, rect)}`,
    ),
    ...few("Chart", objects("chart"), objectText),
    ...few("Pivot table", objects("pivot"), objectText),
    ...few("Conditional format", formats, formatText),
    ...few("Validation", here(sheet.validations), validationText),
    ...few("Comment", comments, (one) => `${formatPosition(one)} ${shortQuote(one.text, LONGEST_COMMENT)}`),
    ...layoutOf(sheet, area),
    ...(setup ? [oneLine(`Page setup: ${setup}`)] : []),
  ];
}
