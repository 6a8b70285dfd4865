import { sumBy, uniqBy } from "es-toolkit";
import { labelOf } from "../../analysis/structure/labels.ts";
import { patternAt } from "../../analysis/structure/patterns.ts";
import { parseJson } from "../../base/json.ts";
import type { Copy } from "../../calc/what-if/copy.ts";
import { type Area, cornerOf, formatArea, formatCell, parseArea, splitAreas } from "../../formula/address.ts";
import { fromPattern, toPattern } from "../../formula/pattern.ts";
import { sizeOf } from "../../formula/rect.ts";
import { cellsIn, findCell } from "../../workbook/cells.ts";
import { type Content, contentOf, setCellsOf } from "../../workbook/edit.ts";
import { refuse, WorkbookError } from "../../workbook/errors.ts";
import { formulaProblem } from "../../workbook/formula-problem.ts";
import { filledArea, requireSheet, resolveArea } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Finding } from "../finding.ts";
import { contentText } from "../report.ts";
import type { Claim, ReviewFinding } from "./prover.ts";
import { anyOverlap, exists } from "./trial.ts";

const MOST_FIXED = 10_000;

/** A finding on its way through the proof. */
export interface Candidate extends Omit<ReviewFinding, "message"> {
  readonly areas: readonly Area[];
}

export function fromFinding({ message, issue = message, ...finding }: Finding): Candidate {
  return { ...finding, areas: finding.cells.flatMap((text) => parseArea(text) ?? []), foundBy: ["code"], issue };
}

/** Throws a WorkbookError if they are not cells of this workbook. */
export function areasOf(snapshot: Snapshot, { cells, section }: Pick<Claim, "cells" | "section">): Area[] {
  const sheets = new Set(section.areas.map(({ sheet }) => sheet));
  const home = sheets.size === 1 ? section.areas[0]?.sheet : undefined;
  const areas = cells.flatMap(splitAreas).map((text) => {
    const area = filledArea(snapshot, formatArea(resolveArea(snapshot, text, home)));
    return exists(snapshot, area) ? area : refuse(`${formatArea(area)} is outside the cells that its sheet uses.`);
  });
  return uniqBy(areas, formatArea);
}

/** Readers cite an input beside the formula that ignores it, so a fix goes only to cells of its row or its formula. */
function fixedAreas(snapshot: Snapshot, first: Area, areas: readonly Area[]): Area[] {
  const patternOf = ({ sheet, top, left }: Area) => patternAt(requireSheet(snapshot, sheet), top, left);
  const pattern = patternOf(first);
  const isAlongside = ({ top, bottom }: Area) => top === first.top && bottom === first.bottom;
  return areas.filter(
    (area) =>
      area.sheet === first.sheet && (isAlongside(area) || (pattern !== undefined && patternOf(area) === pattern)),
  );
}

/** Throws the reason why the fix cannot even be tried. */
function editsOf(snapshot: Snapshot, fix: string, first: Area, areas: readonly Area[]) {
  const size = sumBy(areas, sizeOf);
  if (size > MOST_FIXED) refuse(`it covers over ${MOST_FIXED.toLocaleString("en-US")} cells`);
  for (const area of size > 1 ? areas : []) {
    for (const { cell, ...at } of cellsIn(requireSheet(snapshot, area.sheet), area)) {
      if (cell.formula === undefined && typeof cell.value === "string" && /\p{L}{2}/u.test(cell.value))
        refuse(`it would overwrite the text in ${formatCell({ sheet: area.sheet, ...at })}`);
    }
  }
  const value = parseJson(fix);
  if (typeof value === "number" && Number.isFinite(value))
    return areas.map((area) => setCellsOf(area, () => ({ value })));
  if (!fix.startsWith("=")) refuse("it is not a formula or a number");
  const problem = formulaProblem(snapshot, fix);
  if (problem) refuse(`Excel would not take it: ${problem.replace(/\.$/, "")}`);
  const pattern = toPattern(fix, cornerOf(first));
  const contentAt = (row: number, column: number): Content => ({ formula: fromPattern(pattern, { row, column }) });
  return areas.map((area) => setCellsOf(area, contentAt));
}

function wholeFix(snapshot: Snapshot, fix: string, { issue }: Claim, first: Area, areas: readonly Area[]) {
  const fixed = fixedAreas(snapshot, first, areas);
  const part = fixed.length < areas.length ? ` The fix is for ${fixed.map(formatArea).join(", ")} only.` : "";
  return { fix, edits: editsOf(snapshot, fix, first, fixed), issue: issue + part };
}

/** The parts stand or fall together, since one alone may break a check that the next mends. */
function fixInParts(snapshot: Snapshot, claim: Claim, first: Area, areas: readonly Area[]) {
  const { fix, fixes = [], section } = claim;
  const given = fixes.map((part) => ({ fix: part.fix, areas: areasOf(snapshot, { cells: part.cells, section }) }));
  const open = fixedAreas(snapshot, first, areas).filter(
    (area) => !given.some((part) => anyOverlap([area], part.areas)),
  );
  const parts = fix !== undefined && open[0] === first ? [{ fix, areas: open }, ...given] : given;
  const edits = parts.flatMap((part, index) => {
    const start = part.areas[0] ?? refuse("one of its parts names no cell");
    if (parts.slice(0, index).some((other) => anyOverlap(part.areas, other.areas)))
      refuse(`two of its parts write to ${formatArea(start)}`);
    return editsOf(snapshot, part.fix, start, part.areas);
  });
  const own = parts.find(({ areas: [start] }) => start && formatCell(cornerOf(start)) === formatCell(cornerOf(first)));
  return { fix: own?.fix, fixes: parts.map((part) => ({ cells: part.areas.map(formatArea), fix: part.fix })), edits };
}

function proposal(snapshot: Snapshot, claim: Claim, first: Area, areas: readonly Area[]): Partial<Candidate> {
  const { fix, fixes = [] } = claim;
  try {
    if (fixes.length > 0) return fixInParts(snapshot, claim, first, areas);
    return fix === undefined ? {} : wholeFix(snapshot, fix, claim, first, areas);
  } catch (error) {
    if (!(error instanceof WorkbookError)) throw error;
    return { fix, proof: { proved: false, reason: error.message.replace(/\.$/, "") } };
  }
}

/** Throws a WorkbookError if the claim is not about cells of this workbook. */
export function fromClaim({ snapshot, graph }: Copy, claim: Claim): Candidate {
  const areas = areasOf(snapshot, claim);
  const first = areas[0] ?? refuse("It names no cell.");
  const [cell, label] = [findCell(snapshot, cornerOf(first)), labelOf(snapshot, cornerOf(first))];
  const found = cell && contentText(contentOf(cell));
  const cells = areas.map(formatArea);
  return {
    // Not by its words, which differ from one review to the next.
    id: `review:${JSON.stringify([cells, found, claim.fix, ...(claim.fixes ?? [])])}`,
    rule: "review",
    severity: claim.severity,
    cells,
    areas,
    ...(label && { label }),
    ...(found && { found }),
    dependents: sumBy(graph.downstream(areas), sizeOf),
    foundBy: ["model"],
    issue: claim.issue,
    ...proposal(snapshot, claim, first, areas),
  };
}
