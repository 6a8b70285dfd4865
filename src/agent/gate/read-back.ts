import { memoize } from "es-toolkit";
import { quote } from "../../analysis/reading/notation.ts";
import { rowLabel } from "../../analysis/structure/labels.ts";
import { splitWhere } from "../../base/lists.ts";
import { type Area, formatRect, quoteSheet } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { cellsIn, type PlacedCell, spanRect } from "../../workbook/cells.ts";
import { wasReadBack } from "../../workbook/commit.ts";
import type { Edit, SetCells } from "../../workbook/edit.ts";
import { followArea, withLaterMoves } from "../../workbook/moves.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { Outcome } from "../tool.ts";
import { consequences, resultText } from "./consequences.ts";
import type { GateResult } from "./gate.ts";
import type { Written } from "./written.ts";

const MOST_ROWS = 60;
const MOST_VALUES_IN_ROW = 12;

export const READ_ONLY =
  "Not applied: this is Plan mode, which makes no changes. Only the user can switch to Work mode.";

const NOT_READ_BACK =
  "WARNING: the change was made, but could not be read back. Do not make it again. Inspect the cells before going on.";

function valuesLine(after: Snapshot, cells: readonly PlacedCell[]): string {
  const text = ({ cell }: PlacedCell) =>
    cell.uncalculated ? `not calculated (${cell.uncalculated})` : resultText(after, cell);
  if (cells.length <= MOST_VALUES_IN_ROW) return cells.map(text).join(" | ");
  return [...cells.slice(0, 3).map(text), `(${cells.length - 5} more)`, ...cells.slice(-2).map(text)].join(" | ");
}

/** What the formulas of a write came to, a line for each stretch of a row. Only those shown are worded. */
function results(after: Snapshot, { area, cells }: SetCells, namesSheet: boolean): (() => string)[] {
  const sheet = findSheet(after, area.sheet);
  if (!sheet) return [];
  const stretches: PlacedCell[][] = [];
  for (const placed of cellsIn(sheet, area)) {
    // A formula over one of its values is a later call's, and is told there.
    const content = cells[placed.row - area.top]?.[placed.column - area.left];
    if (placed.cell.formula === undefined || !content || !("formula" in content)) continue;
    const previous = stretches.at(-1)?.at(-1);
    if (previous?.row === placed.row && previous.column === placed.column - 1) stretches.at(-1)?.push(placed);
    else stretches.push([placed]);
  }
  const textOf = memoize((placed: PlacedCell) => valuesLine(after, [placed]));
  const isRepeat = ([above, ...others]: PlacedCell[], [next, ...nextOthers]: PlacedCell[]) =>
    others.length + nextOthers.length === 0 &&
    !!above &&
    next?.row === above.row + 1 &&
    next.column === above.column &&
    !next.cell.span &&
    textOf(above) === textOf(next);
  // Down a column, equal results share a line.
  return splitWhere(stretches, (above, next) => !isRepeat(above, next)).flatMap(([stretch = [], ...repeats]) =>
    stretch.slice(0, 1).map((first) => () => {
      const { row, column } = first;
      // A text before a text would read as the old value and the new.
      const label = repeats.length === 0 && typeof first.cell.value !== "string" && rowLabel(sheet, row, column);
      const place = formatRect({
        top: row,
        bottom: row + repeats.length,
        left: column,
        right: column + stretch.length - 1,
      });
      const reach = first.cell.mode === "data-table" ? "the first of a data table over" : "spilling over";
      const spill = first.cell.span ? `, ${reach} ${formatRect(spanRect(first))}` : "";
      return `${namesSheet ? `${quoteSheet(area.sheet)}!` : ""}${place}${label ? ` ${quote(label)}` : ""}: ${repeats.length > 0 ? "all " : ""}${valuesLine(after, stretch)}${spill}`;
    }),
  );
}

function fewOf(lines: readonly (() => string)[]): string[] {
  const shown = lines.slice(0, MOST_ROWS).map((line) => line());
  const more = lines.length - shown.length;
  return more > 0 ? [...shown, `(${more} more rows: inspect the range to see them)`] : shown;
}

/** Each write of a batch, with its area at the addresses that the rest of the batch leaves. */
function writtenAreas(edits: readonly Edit[]): Map<Edit, Area> {
  const areas = new Map<Edit, Area>();
  for (const [edit, later] of withLaterMoves(edits)) {
    const area = edit.kind === "set_cells" && followArea(edit.area, later);
    if (area) areas.set(edit, area);
  }
  return areas;
}

/** The results of a call's writes, but for those that the rest of the batch cuts through. */
function resultsOf(own: readonly Edit[], { after, edits }: Written): (() => string)[] {
  const areas = writtenAreas(edits);
  // A bare address would be taken for one on the sheet that the call names.
  const sheets = new Set(
    own.flatMap((edit) => (edit.kind === "set_cells" ? edit.area.sheet : edit.kind === "set_chart" ? edit.sheet : [])),
  );
  return own.flatMap((edit) => {
    const area = areas.get(edit);
    return edit.kind === "set_cells" && area && sizeOf(area) === sizeOf(edit.area)
      ? results(after, { ...edit, area }, sheets.size > 1)
      : [];
  });
}

/** One call's share of a card: its own edits, and for the card's last call what the whole batch did. */
export interface Share {
  readonly label: string;
  readonly edits: readonly Edit[];
  readonly notes: readonly string[];
  readonly isLast: boolean;
}

/** A call may name only the top-left cell of what it writes. */
function extentOf(label: string, [edit, ...others]: readonly Edit[]): string {
  const isUnsaid = edit?.kind === "set_cells" && others.length === 0 && !label.includes(formatRect(edit.area));
  return isUnsaid ? ` (${formatRect(edit.area)})` : "";
}

/** What the model is told of its proposal. */
export function outcomeOf(result: GateResult, { label, edits, notes, isLast }: Share): Outcome {
  switch (result.status) {
    case "read-only":
      return { status: "refused", text: READ_ONLY };
    case "unchanged":
      return { status: "done", text: "Nothing changed: the workbook was already so." };
    case "denied": {
      const reason = result.reason ? ` Their reason: ${result.reason}` : "";
      return {
        status: "refused",
        text: `Denied by the user, so nothing changed. Do not propose the same change again.${reason}`,
      };
    }
    case "stale":
      return {
        status: "refused",
        text: `Not applied: ${result.places} changed while the card was open, so it went stale. Read those cells again before proposing anything.`,
      };
    case "applied": {
      const { written } = result;
      if (written && !wasReadBack(written.after))
        return { status: "done", text: [`Applied: ${label}.`, ...notes, NOT_READ_BACK].join("\n") };
      const values = written ? resultsOf(edits, written) : [];
      const lines = [
        `Applied: ${label}${extentOf(label, edits)}.`,
        ...fewOf(values),
        ...notes,
        ...((isLast && result.cautions) || []),
        ...(written && isLast ? consequences(written, [...writtenAreas(written.edits).values()]) : []),
      ];
      return { status: "done", text: lines.join("\n") };
    }
  }
}
