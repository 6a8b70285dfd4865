import { compact } from "es-toolkit";
import { textOf } from "../../../analysis/structure/headings.ts";
import type { AreaSet, Fill, Formula, Scan } from "../../../analysis/structure/scan.ts";
import { areaAt, isCall, type Term } from "../../../analysis/structure/term.ts";
import {
  type Area,
  areaOf,
  type CellAddress,
  coalesceCells,
  cornerOf,
  formatArea,
  formatCell,
} from "../../../formula/address.ts";
import { heightOf, widthOf } from "../../../formula/rect.ts";
import { isError } from "../../../workbook/snapshot.ts";
import type { ChangeSet } from "../../change-set.ts";
import type { Severity } from "../../finding.ts";
import { withLastArgument } from "../../rewrite.ts";
import { defineRule, type Fault, filledFrom, quote } from "../../rule.ts";
import { folded, keyAt, keyIn, type Lookup, lookupsIn, loosened, MOST_FORMULAS, sampleOf } from "./keys.ts";

/** How far past its range a list is searched for a key. */
const REACH = 50;

const isSilent = (term: Term | undefined): boolean =>
  term?.kind === "literal" && (term.value === 0 || term.value === "");

/** A failure shows as 0 or as nothing, which a total takes for an answer. */
const failsSilently = ({ calls }: Formula): boolean =>
  calls.some(({ name, operands }) =>
    isSilent(operands[name === "XLOOKUP" ? 3 : /^IF(?:ERROR|NA)$/.test(name) ? 1 : -1]),
  );

/** @param written absent in the audit, where every formula counts but only a key that the list does hold is a fault */
function missed(scan: Scan, fill: Fill, { sought, keys, isExact }: Lookup, written?: AreaSet): Fault | undefined {
  const listed = scan.addressesIn(keys).flatMap((cell) => keyAt(scan, cell) ?? []);
  const known = new Set(listed.map(folded));
  const asked = sampleOf(fill).flatMap((cell) => {
    const key = keyIn(scan, sought, cell);
    return key === undefined || /[*?]/.test(String(key)) || (!isExact && typeof key !== "string") ? [] : { cell, key };
  });
  const isOwn = (cell: CellAddress) =>
    !written || written.has(cell) || (sought?.kind === "reference" && written.overlaps(areaAt(sought, cell)));
  const misses = asked.filter(
    ({ cell, key }) => !known.has(folded(key)) && isOwn(cell) && !isError(scan.cell(cell)?.value),
  );
  if (misses.length === 0) return undefined;
  const beyond =
    widthOf(keys) === 1
      ? scan.addressesIn({ ...keys, top: Math.max(0, keys.top - 1), bottom: keys.bottom + REACH })
      : [];
  const alike = new Map(
    beyond
      .filter((cell) => written?.has(cell) === false || !scan.formula(cell))
      .map((cell) => [loosened(keyAt(scan, cell) ?? ""), cell]),
  );
  const isSought = (twin: CellAddress, cell: CellAddress) => twin.sheet === cell.sheet && twin.row === cell.row;
  const fault = (severity: Severity, message: string) => ({
    severity,
    message,
    areas: coalesceCells(misses.map(({ cell }) => cell)),
  });
  for (const { cell, key } of misses) {
    const twin = alike.get(loosened(key));
    if (twin && loosened(key) !== "" && !isSought(twin, cell))
      return fault(
        "warning",
        `${quote(String(key))} is not found in ${formatArea(keys)}, though ${formatCell(twin)} holds it: the range, the spacing or the type differs.`,
      );
  }
  if (!written) return undefined;
  const missing = `${quote(String(misses[0]?.key))} is not in ${formatArea(keys)}`;
  if (!isExact) return fault("warning", `${missing}, so the approximate match returns another entry's figure.`);
  if (!failsSilently(fill.formula)) return undefined;
  // A short list of exceptions, such as discounts, is missed by most keys, and what it gives is added or taken off.
  const isFactor = (area: Area) =>
    scan
      .formula(cornerOf(area))
      ?.calls.some((call) => isCall(call, "*") && call.operands.every(({ kind }) => kind !== "sum"));
  const isComplete = known.size >= new Set(asked.map(({ key }) => key)).size - 1 && misses.length * 3 <= asked.length;
  const isCostly = isComplete && [fill.block, ...scan.graph.dependents(fill.block)].some(isFactor);
  return fault(isCostly ? "warning" : "note", `${missing}, and the failure shows as 0 or as nothing.`);
}

const fixedIn = ({ block }: Fill, lookups: readonly Lookup[]): Lookup[] =>
  lookups.filter(({ table }) => heightOf(block) === 1 || !table.rows[0].relative);

/** Tries the fill with no fallback, to see which of its figures are only the fallback. */
function swallowed({ scan, copy }: ChangeSet, fill: Fill): Fault | undefined {
  const bare = withLastArgument(scan.cell(fill.first)?.formula ?? "", "IFERROR", 1, "NA()");
  const cells = sampleOf(fill);
  if (!bare || fill.formula.calls.some((call) => isCall(call, "/", "FIND", "SEARCH"))) return undefined;
  const fix = filledFrom(bare, fill.first);
  const scenario = copy.edited(
    cells.map((cell) => ({ kind: "set_cells", area: areaOf(cell), cells: [[fix(cell) ?? null]] })),
  );
  const hasDigits = (area: Area) => /\d/.test(textOf(scan.cell(cornerOf(area))) ?? "");
  const failed = cells.filter((cell) => isError(scenario.value(cell)) && scan.areasReadBy(cell).some(hasDigits));
  if (failed.length === 0) return undefined;
  const message = "IFERROR hides that the text which this reads is not a number, so its figure counts as nothing.";
  return { severity: "warning", areas: coalesceCells(failed), message };
}

/**
 * Lookups and conversions that fail without showing an error.
 *
 *     Bolt    =IFERROR(VLOOKUP(A1,D:E,2,0),0)
 *     Nut     =IFERROR(VLOOKUP(A2,D:E,2,0),0)    found, if the list has "Nut " or goes on past the range
 *     Screw   =IFERROR(VLOOKUP(A3,G:H,2,0),C3)   left: it falls back on another figure
 */
export const missedLookup = defineRule({
  name: "missed-lookup",
  needs: "change",
  *find(scan, { change }) {
    for (const fill of scan.fills.filter(({ block }) => change.affected.overlaps(block)).slice(0, MOST_FORMULAS)) {
      const lookups = lookupsIn(scan, fill);
      yield* fixedIn(fill, lookups).flatMap((lookup) => missed(scan, fill, lookup, change.written) ?? []);
      if (lookups.length === 0 && failsSilently(fill.formula) && change.written.overlaps(fill.block))
        yield* compact([swallowed(change, fill)]);
    }
  },
  audit: (scan) =>
    scan.fills
      .filter(({ formula }) => failsSilently(formula))
      .slice(0, MOST_FORMULAS)
      .flatMap((fill) => fixedIn(fill, lookupsIn(scan, fill)).flatMap((lookup) => missed(scan, fill, lookup) ?? [])),
});
