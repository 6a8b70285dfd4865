import { counted } from "../../base/wording.ts";
import { formatArea, quoteSheet } from "../../formula/address.ts";
import { linesName } from "../../workbook/differences.ts";
import { areasOf, type Edit } from "../../workbook/edit.ts";
import type { Calculation } from "../../workbook/snapshot.ts";
import type { SetLines, SetSheet } from "../../workbook/structure-edits.ts";
import type { Border, Style, StyleChange } from "../../workbook/style.ts";
import { revealCharacters } from "../invisible.ts";
import { describeObjectEdit } from "./object-actions.ts";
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
  fill: "fill",
  horizontal: "alignment",
  vertical: "vertical alignment",
  wrap: "wrap",
  indent: "indent",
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
  if (value === true) return name;
  return `${name} ${typeof value === "object" ? value.line : value}`;
}

function describeStyle(change: StyleChange): string {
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

function describe(edit: Edit): string | undefined {
  switch (edit.kind) {
    case "set_cells":
    case "set_part":
      return undefined;
    case "format":
      return `Format: ${describeStyle(edit.change)}`;
    case "set_column_width":
      return edit.width === null ? "Default column width" : `Column width ${Math.round(edit.width)} pt`;
    case "add_sheet":
      return `Add the sheet ${quoteSheet(edit.sheet)}`;
    case "remove_sheet":
      return `Delete the sheet ${quoteSheet(edit.sheet)}`;
    case "rename_sheet":
      return `Rename the sheet ${quoteSheet(edit.sheet)} to ${quoteSheet(edit.name)}`;
    case "set_sheet":
      return `Sheet ${quoteSheet(edit.sheet)}: ${describeSheet(edit.change)}`;
    case "insert_lines":
      return `${edit.restores ? "Restore" : "Insert"} ${linesName(edit)}`;
    case "delete_lines":
      return `Delete ${linesName(edit)}`;
    case "group_lines":
      return `${edit.by > 0 ? "Group" : "Ungroup"} ${edit.axis}`;
    case "set_lines":
      return describeLines(edit);
    case "set_calculation":
      return `Set ${describeCalculation(edit.change)}`;
    default:
      return describeObjectEdit(edit);
  }
}

/** A line for each edit that sets neither cell contents nor a stored document. */
export function actionsOf(edits: readonly Edit[]): PreviewAction[] {
  return edits.flatMap((edit) => {
    const text = describe(edit);
    const cells = areasOf(edit).map(formatArea).join(", ") || undefined;
    return text === undefined ? [] : { text: revealCharacters(text), cells };
  });
}
