import { type Area, areaOf, areasOverlap, sameName } from "../../formula/address.ts";
import { needsArrayEvaluation } from "../../formula/array-evaluation.ts";
import { LAST_COLUMN, LAST_ROW, WHOLE_SHEET } from "../../formula/rect.ts";
import { linesRect } from "../../formula/shift.ts";
import { type Edit, sheetOf, writtenCells } from "../../workbook/edit.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { graphOf } from "../graph/graph.ts";
import type { StandingOutlet } from "./outlets.ts";

/** All that a formula here could spill over. */
const spillRoom = (area: Area): Area => ({ ...area, bottom: LAST_ROW, right: LAST_COLUMN });

/** The cells whose values an edit can change directly. `everywhere` where that cannot be told from the edit. */
function reachOf(before: Snapshot, edit: Edit): Area[] | "everywhere" {
  switch (edit.kind) {
    case "set_cells":
      return [...writtenCells(edit)].map(({ content, ...cell }) =>
        "formula" in content && needsArrayEvaluation(content.formula, before.names)
          ? spillRoom(areaOf(cell))
          : areaOf(cell),
      );
    case "insert_lines":
    case "delete_lines":
    case "set_lines":
      return [{ sheet: edit.sheet, ...linesRect(edit.axis, [edit.first, edit.last]) }];
    case "remove_sheet":
    case "set_table":
    case "set_pivot":
      return [{ sheet: sheetOf(edit) ?? "", ...WHOLE_SHEET }];
    case "set_name":
    case "rename_sheet":
    case "set_calculation":
      return "everywhere";
    default:
      return [];
  }
}

/** Everything that follows from the areas, with INDIRECT and OFFSET taken to read any cell, and spills to grow. */
function affected(snapshot: Snapshot, areas: readonly Area[]): Area[] {
  const graph = graphOf(snapshot);
  const blind = graph.blocks().filter(({ refers }) => refers.unresolved.some(({ kind }) => kind === "computed"));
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
  const reaches = edits.map((edit) => reachOf(before, edit));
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
