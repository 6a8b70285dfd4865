import { newErrors } from "../../analysis/changed-values.ts";
import { graphOf } from "../../analysis/graph/graph.ts";
import { type Check, checksOf, passes, saysCheck } from "../../analysis/structure/checks.ts";
import { isDate, isYear } from "../../analysis/structure/headings.ts";
import { type KeyOutput, keyOutputsAmong, pinnedCells } from "../../analysis/structure/key-outputs.ts";
import { shownMove } from "../../analysis/structure/shown-move.ts";
import { groupBy } from "../../base/lists.ts";
import { areaOf, type CellAddress, coalesceCells, cornerOf, formatArea, formatCell } from "../../formula/address.ts";
import { applyAll } from "../../workbook/apply.ts";
import { findCell, valueAt } from "../../workbook/cells.ts";
import type { Content, Edit, SetCells } from "../../workbook/edit.ts";
import { movesCells, movesIn, traceArea } from "../../workbook/moves.ts";
import { isAnchor, setsAnchor } from "../../workbook/parts/anchors.ts";
import { closeValue, type Snapshot } from "../../workbook/snapshot.ts";
import type { ChangedCell, Scenario } from "../scenario.ts";
import { type Copy, copyAfter } from "./copy.ts";
import { endsAmong } from "./outputs.ts";
import type { Effect, OutputChange, Prediction } from "./questions.ts";

const MOST_OUTPUTS = 5;

export const holds = (prediction: Prediction | undefined): boolean | undefined =>
  prediction && "value" in prediction ? prediction.value === true : undefined;

/** Without the cells that move only in their last digits, as those of a loop do. */
export const movedIn = (scenario: Scenario): ChangedCell[] =>
  scenario.changed().filter(({ before, after }) => !closeValue(before, after));

export const errorsAmong = (changes: readonly ChangedCell[]): Effect["newErrors"] =>
  newErrors(changes).map(({ area, error }) => ({ cells: formatArea(area), error }));

/** The check cells that pass now, or are new, and would fail. A row of them is one entry. */
export function checksFailedBy(
  changes: readonly ChangedCell[],
  checkAt: (cell: CellAddress) => Check | undefined,
): Effect["failingChecks"] {
  const failing = changes.flatMap((change) => {
    const check = checkAt(change);
    const wasFailing = check && change.before !== null && !passes(check, change.before);
    const isIdle = change.after === null || change.after === "";
    return check && !wasFailing && !isIdle && !passes(check, change.after) ? check : [];
  });
  return [...groupBy(failing, ({ label }) => label)].flatMap(([label, checks]) =>
    coalesceCells(checks.map(({ cell }) => cell)).map((area) => ({ cell: formatArea(area), label: label || "Check" })),
  );
}

export function assertionsFailedBy(copy: Copy, after: readonly Prediction[]): Effect["failingChecks"] {
  const present = after.some((result) => holds(result) === false) ? copy.assertionsAfter([]) : [];
  return copy.assertions
    .filter((_, index) => holds(after[index]) === false && holds(present[index]) !== false)
    .map(({ name, formula, cells: [first] }) => ({ cell: first ? formatArea(first) : formula, label: name }));
}

/** Finding checks takes a scan of every formula, which is repeated only for edits that may add or move one. */
function checkFinder(copy: Copy, edited: Snapshot, edits: readonly Edit[]): (cell: CellAddress) => Check | undefined {
  const addsCheck = edits.some(
    (edit) =>
      edit.kind === "set_cells" &&
      edit.cells.some((row) =>
        row.some((one) => one && "value" in one && typeof one.value === "string" && saysCheck(one.value)),
      ),
  );
  if (!addsCheck && !edits.some(movesCells)) return (cell) => copy.checkAt(cell);
  const checks = new Map(checksOf(edited).map((check) => [formatCell(check.cell), check]));
  return (cell) => checks.get(formatCell(cell));
}

function outputChanges(
  copy: Copy,
  edits: readonly Edit[],
  edited: Snapshot,
  scenario: Scenario,
  reached: CellAddress[],
): OutputChange[] {
  const graph = edits.some(movesCells) ? graphOf(edited) : copy.graph;
  const pinned = pinnedCells(edited);
  const pinnedAddresses = new Set(pinned.map(({ cell }) => formatCell(cell)));
  const moves = movesIn(edits);
  const named = keyOutputsAmong(edited, graph, reached, MOST_OUTPUTS);
  // The copy's graph knows nothing of cells that are new or have moved.
  const followers = () => reached.filter((cell) => !("written" in cell && cell.written));
  const found = named.length > 0 || moves.length > 0 ? named : endsAmong(copy, followers(), MOST_OUTPUTS);
  const inferred = found.filter(({ cell }) => !pinnedAddresses.has(formatCell(cell)));
  const describe = ({ cell, label }: KeyOutput): OutputChange => {
    const value = scenario.value(cell);
    const origin = traceArea(areaOf(cell), moves);
    const before = origin ? valueAt(copy.snapshot, cornerOf(origin)) : null;
    const [was, is] = shownMove(edited, cell, before, value ?? null);
    return {
      cell: formatCell(cell),
      label,
      before: was,
      ...(value !== undefined && { after: is }),
      pinned: pinnedAddresses.has(formatCell(cell)),
    };
  };
  return [...pinned, ...inferred].map(describe);
}

/** Of the assertions that are saved now, which edits may move but not replace. */
function assertionsAfter(copy: Copy, edits: readonly Edit[]): Prediction[] {
  if (copy.assertions.length === 0 || !edits.some((edit) => movesCells(edit) || setsAnchor(edit)))
    return copy.assertionsAfter(edits);
  const changesList = (edit: Edit) =>
    edit.kind === "set_part" || (edit.kind === "set_name" && isAnchor(edit) && !edit.definition);
  return copyAfter(
    copy.snapshot,
    edits.filter((edit) => !changesList(edit)),
  ).assertionsAfter([]);
}

/** Figures replace figures, so the labels that have been worked out for the whole sheet still hold. */
function keepsLayout(snapshot: Snapshot, edits: readonly Edit[]): boolean {
  const replacesFigure = (content: Content, address: CellAddress) => {
    const old = findCell(snapshot, address);
    const isFigure = "formula" in content ? old?.formula !== undefined : typeof content.value === "number";
    return isFigure && typeof old?.value === "number" && !isYear(old.value) && !isDate(old);
  };
  const replacesFigures = ({ area: { sheet, top, left }, cells }: SetCells) =>
    cells.every((row, down) =>
      row.every(
        (content, across) => !content || replacesFigure(content, { sheet, row: top + down, column: left + across }),
      ),
    );
  return edits.every((edit) => edit.kind === "set_cells" && replacesFigures(edit));
}

/** What edits would do downstream. The cost follows the cells that they reach. */
export function effectOf(copy: Copy, edits: readonly Edit[]): Effect {
  const scenario = copy.previewed(edits);
  const edited = keepsLayout(copy.snapshot, edits) ? copy.snapshot : applyAll(copy.snapshot, edits);
  const changes = movedIn(scenario);
  const unknown = scenario.unpredictable();
  const isFigure = ({ after }: ChangedCell) => typeof after !== "string" && typeof after !== "boolean";
  return {
    moved: changes.filter(({ written }) => !written).length,
    outputs: outputChanges(copy, edits, edited, scenario, [...unknown, ...changes.filter(isFigure)]),
    newErrors: errorsAmong(changes),
    failingChecks: [
      ...checksFailedBy(changes, checkFinder(copy, edited, edits)),
      ...assertionsFailedBy(copy, assertionsAfter(copy, edits)),
    ],
    unpredictable: [...groupBy(unknown, ({ reason }) => reason)].flatMap(([reason, cells]) =>
      coalesceCells(cells).map((area) => ({ cells: formatArea(area), reason })),
    ),
  };
}
