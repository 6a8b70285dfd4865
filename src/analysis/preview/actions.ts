import { formatArea, quoteSheet } from "../../formula/address.ts";
import { type Edit, targetOf } from "../../workbook/edit.ts";
import type { Calculation } from "../../workbook/snapshot.ts";
import type { Border, Style, StyleChange } from "../../workbook/style.ts";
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
      return `Remove the sheet ${quoteSheet(edit.sheet)}`;
    case "set_calculation":
      return `Set ${describeCalculation(edit.change)}`;
  }
}

/** A line for each edit that sets neither cell contents nor a stored document. */
export function actionsOf(edits: readonly Edit[]): PreviewAction[] {
  return edits.flatMap((edit) => {
    const [text, target] = [describe(edit), targetOf(edit)];
    return text === undefined ? [] : { text, cells: target && formatArea(target) };
  });
}
