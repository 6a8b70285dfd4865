import { type Area, areaOf, areasOverlap, sameName } from "../../formula/address.ts";
import { needsArrayEvaluation } from "../../formula/array-evaluation.ts";
import { LAST_COLUMN, LAST_ROW, WHOLE_SHEET } from "../../formula/rect.ts";
import { type Edit, type EditsByKind, writtenCells } from "../../workbook/edit.ts";
import { type Lines, linesArea } from "../../workbook/lines.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { graphOf } from "../graph/graph.ts";
import type { StandingOutlet } from "./outlets.ts";

/** All that a formula here could spill over. */
const spillRoom = (area: Area): Area => ({ ...area, bottom: LAST_ROW, right: LAST_COLUMN });

type Reach = Area[] | "everywhere";

const nothing = (): Reach => [];
const everywhere = (): Reach => "everywhere";
const lines = (edit: Lines): Reach => [linesArea(edit)];
const wholeSheet = ({ sheet }: { readonly sheet: string }): Reach => [{ sheet, ...WHOLE_SHEET }];

/** The cells whose values an edit can change directly. `everywhere` where that cannot be told from the edit. */
const REACHES: { readonly [Kind in keyof EditsByKind]: (edit: EditsByKind[Kind], before: Snapshot) => Reach } = {
  set_cells: (edit, { names }) =>
    [...writtenCells(edit)].map(({ content, ...cell }) =>
      "formula" in content && needsArrayEvaluation(content.formula, names) ? spillRoom(areaOf(cell)) : areaOf(cell),
    ),
  insert_lines: lines,
  delete_lines: lines,
  set_lines: lines,
  set_filter: ({ sheet, filter }) => [{ sheet, ...(filter?.rect ?? WHOLE_SHEET) }],
  remove_sheet: wholeSheet,
  set_table: wholeSheet,
  set_pivot: wholeSheet,
  set_name: everywhere,
  rename_sheet: everywhere,
  set_calculation: everywhere,
  set_sheet: ({ change }) => (change.position === undefined ? [] : "everywhere"),
  add_sheet: nothing,
  format: nothing,
  set_column_width: nothing,
  group_lines: nothing,
  set_part: nothing,
  set_merge: nothing,
  set_validation: nothing,
  set_conditional_format: nothing,
  set_comment: nothing,
  set_links: nothing,
  set_sparklines: nothing,
  carry: nothing,
  recall: nothing,
  set_chart: nothing,
  set_page: nothing,
};

const reachOf = <Kind extends keyof EditsByKind>(kind: Kind, edit: EditsByKind[Kind], before: Snapshot) =>
  REACHES[kind](edit, before);

export const changesValues = (before: Snapshot, edits: readonly Edit[]): boolean =>
  edits.some((edit) => {
    const reach = reachOf(edit.kind, edit, before);
    return reach === "everywhere" || reach.length > 0;
  });

/** Everything that follows from the areas, with INDIRECT, OFFSET and what cannot be parsed taken to read any cell, and spills to grow. */
function affected(snapshot: Snapshot, areas: readonly Area[]): Area[] {
  const graph = graphOf(snapshot);
  const blind = graph
    .blocks()
    .filter(({ refers }) => refers.unresolved.some(({ kind }) => kind === "computed" || kind === "unreadable"));
  const reached: Area[] = [...areas, ...blind];
  graph.walk([...reached], (formulas, block) => {
    const grown = block.fills ? [spillRoom(block.fills)] : [];
    reached.push(formulas, ...grown);
    return grown;
  });
  return reached;
}

/** Those of the standing formulas whose inputs the edits could change, and so what they send. */
export function fedBy(before: Snapshot, edits: readonly Edit[], senders: readonly StandingOutlet[]): StandingOutlet[] {
  if (senders.length === 0) return [];
  const reaches = edits.map((edit) => reachOf(edit.kind, edit, before));
  if (reaches.includes("everywhere")) return [...senders];
  const areas = reaches.flatMap((reach) => (reach === "everywhere" ? [] : reach));
  if (areas.length === 0) return [];
  const reached = affected(before, areas).slice(areas.length);
  const overwritten = ({ cell }: StandingOutlet) =>
    edits.some(
      (edit) =>
        edit.kind === "set_cells" &&
        cell &&
        sameName(edit.area.sheet, cell.sheet) &&
        edit.cells[cell.row - edit.area.top]?.[cell.column - edit.area.left],
    );
  return senders.filter((sender) => {
    const { cell } = sender;
    return !cell || (!overwritten(sender) && reached.some((area) => areasOverlap(area, areaOf(cell))));
  });
}
