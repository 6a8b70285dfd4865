import { counted } from "../../base/wording.ts";
import { formatArea, formatRect, quoteSheet } from "../../formula/address.ts";
import { areasOf, type Edit, type EditsByKind } from "../../workbook/edit.ts";
import type { SetLines } from "../../workbook/edits/lines.ts";
import type { SetSheet } from "../../workbook/edits/sheets.ts";
import type { SetTable } from "../../workbook/edits/tables.ts";
import { linesName } from "../../workbook/lines.ts";
import { isAnchor } from "../../workbook/parts/anchors.ts";
import type { Calculation } from "../../workbook/snapshot.ts";
import type { Border, Style, StyleChange } from "../../workbook/style.ts";
import { revealCharacters } from "../invisible.ts";
import { describePage } from "../print/describe.ts";
import {
  describeChart,
  describeFilters,
  describeFormat,
  describeLayout,
  describeValidation,
} from "../reading/rules.ts";
import type { PreviewAction } from "./preview.ts";

const STYLE_NAMES: Readonly<Record<keyof Style, string>> = {
  numberFormat: "number format",
  fontName: "font",
  fontSize: "font size",
  fontColor: "font colour",
  bold: "bold",
  italic: "italic",
  underline: "underline",
  strikethrough: "strikethrough",
  script: "position",
  fill: "fill",
  pattern: "pattern",
  horizontal: "alignment",
  vertical: "vertical alignment",
  wrap: "wrap",
  indent: "indent",
  rotation: "rotation",
  shrink: "shrink to fit",
  borderTop: "top border",
  borderBottom: "bottom border",
  borderLeft: "left border",
  borderRight: "right border",
  unlocked: "unlocked",
};

const CALCULATION_MODES: Readonly<Record<Calculation["mode"], string>> = {
  automatic: "automatic calculation",
  automaticExceptTables: "automatic calculation except for data tables",
  manual: "manual calculation",
};

function describeSetting(name: string, value: string | number | true | Border | null): string {
  if (value === null) return `no ${name}`;
  if (value === true || name === STYLE_NAMES.pattern) return name;
  return `${name} ${typeof value === "object" ? value.line : value}`;
}

export function describeStyle(change: StyleChange): string {
  const keys = Object.keys(STYLE_NAMES) as (keyof Style)[];
  return keys
    .flatMap((key) => (change[key] === undefined ? [] : describeSetting(STYLE_NAMES[key], change[key])))
    .join(", ");
}

function describeCalculation({ mode, iterate, maxIterations, maxChange }: Partial<Calculation>): string {
  const parts = [
    mode && CALCULATION_MODES[mode],
    iterate !== undefined && `iterative calculation ${iterate ? "on" : "off"}`,
    maxIterations !== undefined && `at most ${maxIterations} iterations`,
    maxChange !== undefined && `iterating until changes are under ${maxChange}`,
  ];
  return parts.filter(Boolean).join(", ");
}

function describeSheet({ position, visibility, gridlines, frozen }: SetSheet["change"]): string {
  const parts = [
    position !== undefined && `move to position ${position + 1}`,
    visibility && (visibility === "visible" ? "show" : "hide"),
    gridlines !== undefined && `gridlines ${gridlines ? "on" : "off"}`,
    frozen && `freeze ${counted(frozen.rows, "row")} and ${counted(frozen.columns, "column")}`,
    frozen === null && "unfreeze the panes",
  ];
  return parts.filter(Boolean).join(", ");
}

function describeLines({ axis, change: { hidden, height } }: SetLines): string {
  const parts = [
    hidden !== undefined && `${hidden ? "Hide" : "Show"} ${axis}`,
    height !== undefined && (height === null ? "Automatic row height" : `Row height ${Math.round(height)} pt`),
  ];
  return parts.filter(Boolean).join(". ");
}

function describeTable({ name, table }: SetTable): string {
  if (!table) return `Turn the table ${name} into a plain range`;
  const filters = describeFilters(table.filters ?? [], table.rect);
  return `${table.name === name ? `Table ${name}` : `Rename the table ${name} to ${table.name}`}${filters && `, showing ${filters}`}`;
}

/** Cells and stored documents have rows of their own on a card. */
const DESCRIPTIONS: { readonly [Kind in keyof EditsByKind]: (edit: EditsByKind[Kind]) => string | undefined } = {
  set_cells: () => undefined,
  set_part: () => undefined,
  format: ({ change }) => `Format: ${describeStyle(change)}`,
  set_column_width: ({ width }) => (width === null ? "Default column width" : `Column width ${Math.round(width)} pt`),
  add_sheet: ({ sheet }) => `Add the sheet ${quoteSheet(sheet)}`,
  remove_sheet: ({ sheet }) => `Delete the sheet ${quoteSheet(sheet)}`,
  rename_sheet: ({ sheet, name }) => `Rename the sheet ${quoteSheet(sheet)} to ${quoteSheet(name)}`,
  set_sheet: ({ sheet, change }) => `Sheet ${quoteSheet(sheet)}: ${describeSheet(change)}`,
  set_page: ({ sheet, change }) => `Page setup of ${quoteSheet(sheet)}: ${describePage(change)}`,
  insert_lines: (edit) => `${edit.restores ? "Restore" : "Insert"} ${linesName(edit)}`,
  delete_lines: (edit) => `Delete ${linesName(edit)}`,
  group_lines: ({ by, axis }) => `${by > 0 ? "Group" : "Ungroup"} ${axis}`,
  set_lines: describeLines,
  set_calculation: ({ change }) => `Set ${describeCalculation(change)}`,
  set_merge: ({ merged }) => (merged ? "Merge" : "Unmerge"),
  set_name({ name, sheet, definition }) {
    if (isAnchor({ name })) return undefined;
    const scoped = `${name}${sheet === undefined ? "" : ` on ${quoteSheet(sheet)}`}`;
    return definition ? `Define ${scoped} as ${definition.formula}` : `Delete the name ${scoped}`;
  },
  set_table: describeTable,
  set_filter: ({ sheet, filter }) =>
    filter
      ? `Filter, showing ${describeFilters(filter.columns, filter.rect) || "all rows"}`
      : `Remove the filter on ${quoteSheet(sheet)}`,
  set_validation: ({ rule }) => (rule ? `Validation: ${describeValidation(rule)}` : "Remove validation"),
  set_conditional_format({ old, format }) {
    if (!format) return `Remove the conditional format${old ? `: ${describeFormat(old)}` : ""}`;
    return `Conditional format${old ? `, until now on ${old.rects.map(formatRect).join(", ")}` : ""}: ${describeFormat(format)}`;
  },
  set_comment: ({ comment }) => (comment ? `Comment: "${comment.text}"` : "Delete the comment"),
  set_links: ({ links }) => (links.length > 0 ? `Place ${counted(links.length, "link")}` : "Remove the links"),
  set_sparklines: ({ sparklines: { length } }) =>
    length > 0 ? `Place ${counted(length, "sparkline")}` : "Remove the sparklines",
  carry: () => undefined,
  recall: () => undefined,
  set_chart: ({ name, chart }) => (chart ? `Chart "${name}": ${describeChart(chart)}` : `Delete the chart "${name}"`),
  set_pivot: ({ name, pivot }) =>
    pivot
      ? `Pivot table "${name}"${pivot.layout ? `: ${describeLayout(pivot.layout)}` : ""}`
      : `Delete the pivot table "${name}"`,
};

const describe = <Kind extends keyof EditsByKind>(kind: Kind, edit: EditsByKind[Kind]) => DESCRIPTIONS[kind](edit);

/** A line for each edit that sets neither cell contents nor a stored document. */
export function actionsOf(edits: readonly Edit[]): PreviewAction[] {
  return edits.flatMap((edit) => {
    const text = describe(edit.kind, edit);
    const cells = areasOf(edit).map(formatArea).join(", ") || undefined;
    return text === undefined ? [] : { text: revealCharacters(text), cells };
  });
}
