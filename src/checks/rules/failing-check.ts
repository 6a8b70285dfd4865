import { partition } from "es-toolkit";
import { type Check, checksOf, passes } from "../../analysis/structure/checks.ts";
import { shownIn } from "../../analysis/structure/key-outputs.ts";
import { AreaSet, type Scan } from "../../analysis/structure/scan.ts";
import { keyOf } from "../../analysis/structure/sums.ts";
import { groupBy } from "../../base/lists.ts";
import { counted, someOf } from "../../base/wording.ts";
import { areaOf, type CellAddress, coalesceCells, formatArea } from "../../formula/address.ts";
import { isError } from "../../workbook/snapshot.ts";
import type { ChangeSet } from "../change-set.ts";
import type { Severity } from "../finding.ts";
import { type CalculationContext, defineRule, type Fault, named, quote } from "../rule.ts";
import { assertionResults } from "../run-checks.ts";

/** A check that the work added may have found a fault that the work did not make. */
function testsOnlyOldWork(change: ChangeSet, { cell }: Check): boolean {
  const others = change.written.areas.filter(
    ({ sheet, top, bottom }) => sheet !== cell.sheet || top !== cell.row || bottom !== cell.row,
  );
  const reached = new AreaSet([...others, ...change.scan.graph.downstream(others)]);
  return change.written.has(cell) && !change.scan.graph.precedents(cell).some(({ area }) => reached.overlaps(area));
}

function severityIfNew(change: ChangeSet, check: Check): Severity {
  // A breached limit may be true news.
  if (check.kind === "limit") return "note";
  const origin = change.origin(check.cell);
  const hasPassed = origin !== undefined && change.earlier.checkAt(origin)?.passing === true;
  return testsOnlyOldWork(change, check) || (check.isAmbiguous && !hasPassed) ? "warning" : "error";
}

function* failingCells(scan: Scan, { stale, change }: CalculationContext): Generator<Fault> {
  const currentValue = (cell: CellAddress) => {
    const fresh = stale.get(keyOf(cell))?.value;
    return fresh === undefined || isError(fresh) ? (scan.cell(cell)?.value ?? null) : fresh;
  };
  const failing = checksOf(scan.snapshot).filter((check) => {
    const value = currentValue(check.cell);
    const hasResult = value !== null && value !== "" && !isError(value);
    return hasResult && scan.cell(check.cell)?.uncalculated === undefined && !passes(check, value);
  });
  // A master check, or any that reads a failing one, only repeats the news.
  const downstream = new AreaSet(scan.graph.downstream(coalesceCells(failing.map(({ cell }) => cell))));
  const hasCause = failing.some(({ cell }) => !downstream.has(cell));
  const [echoes, causes] = partition(failing, ({ cell }) => hasCause && downstream.has(cell));
  for (const run of groupBy(causes, ({ cell }) => scan.formula(cell)).values()) {
    const [check] = run;
    const { cell, kind, passValue, isAmbiguous } = check;
    const [shows, due, saved] = [currentValue(cell), passValue, scan.cell(cell)?.value ?? null].map((value) =>
      quote(shownIn(scan.snapshot, cell, value)),
    );
    const result = shows === saved ? `it shows ${shows}` : `it was saved as ${saved}, but recalculates to ${shows}`;
    yield {
      severity: kind === "identity" && !isAmbiguous ? "error" : "warning",
      ifNew: change && severityIfNew(change, check),
      areas: coalesceCells(run.map((each) => each.cell)),
      message: `The check ${named(scan, cell)} fails: ${result} and passes at ${due}.`,
    };
  }
  const areas = coalesceCells(echoes.map(({ cell }) => cell));
  if (areas.length > 0)
    yield { severity: "note", onlyIfNew: true, areas, message: "This check fails because one that it reads does." };
}

/**
 * The workbook's check cells and saved checks that fail.
 *
 *     Assets          300
 *     Claims          270
 *     Balance check   =B1-B2    found, even if the file was saved with 0 here
 */
export const failingCheck = defineRule({
  name: "failing-check",
  needs: "calculation",
  isIndirect: true,
  *find(scan, context) {
    const { copy, stale, log } = context;
    yield* failingCells(scan, context);
    const current = [...stale.values()].map(({ value, ...cell }) => ({ area: areaOf(cell), value }));
    const results = assertionResults(copy, copy.assertions.length > 0 ? current : []);
    for (const [index, { label, place, state, detail }] of results.entries()) {
      const name = `The saved check ${quote(label)}`;
      if (state === "unknown") log.notChecked.push(`${name} could not be calculated: ${detail}.`);
      if (state !== "fails") continue;
      const areas = copy.assertions[index]?.cells ?? [];
      yield {
        severity: "error",
        key: label,
        id: label,
        sharesCells: true,
        areas,
        message: `${name} fails: ${place} is ${detail}.`,
      };
    }
    const checks = checksOf(scan.snapshot);
    const places = someOf(coalesceCells(checks.map(({ cell }) => cell)).map(formatArea));
    const failures = checks.filter(({ passing }) => passing === false).length;
    if (checks.length > 0)
      log.checked.push(
        `The workbook's ${counted(checks.length, "check cell")} (${places}). Failing: ${failures || "none"}.`,
      );
    if (results.length > 0) log.checked.push(`${counted(results.length, "saved check")}.`);
  },
});
