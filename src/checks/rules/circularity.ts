import { says } from "../../analysis/lexicon/lexicon.ts";
import { areasAt, evaluate } from "../../analysis/structure/evaluate.ts";
import { AreaSet, type Scan } from "../../analysis/structure/scan.ts";
import { areaAt, type Call, isCall, referencesIn, type Term } from "../../analysis/structure/term.ts";
import { groupBy } from "../../base/lists.ts";
import {
  type Area,
  areaOf,
  areasOverlap,
  type CellAddress,
  coalesceCells,
  cornerOf,
  formatArea,
} from "../../formula/address.ts";
import { defineRule, type Fault, listed } from "../rule.ts";

type Cycle = readonly CellAddress[];
/** `open` while the switch lets the loop run. */
type Switch = "open" | "closed" | "unknown";

function switchIn(scan: Scan, call: Call, cell: CellAddress, inCycle: (area: Area) => boolean): Switch | undefined {
  const loops = (term: Term | undefined) => term !== undefined && areasAt(referencesIn(term), cell).some(inCycle);
  const [condition, ...branches] = call.operands;
  if (call.name === "*" && loops(call)) {
    const toggle = call.operands
      .filter((operand) => !loops(operand))
      .find((operand) =>
        referencesIn(operand).some((reference) => says("switch", scan.rowLabel(cornerOf(areaAt(reference, cell))))),
      );
    return toggle && (evaluate(scan, toggle, cell) === 0 ? "closed" : "unknown");
  }
  if (!isCall(call, "IF", "CHOOSE") || !condition || loops(condition) || !branches.some(loops)) return undefined;
  const choice = evaluate(scan, condition, cell);
  const taken = branches[call.name === "IF" ? Number(choice === 0) : choice - 1];
  if (branches.length > 1 && branches.every(loops)) return undefined;
  return Number.isNaN(choice) ? "unknown" : loops(taken) ? "open" : "closed";
}

/** The cells that read themselves, or else those that read a later one and so close the loop. */
function closingCells(scan: Scan, cycle: Cycle, loop: AreaSet): CellAddress[] {
  const { scope } = scan.graph;
  return cycle.filter((cell) =>
    scan.graph.precedents(cell).some(({ area }) => {
      const ahead =
        scope.indexOf(area.sheet) - scope.indexOf(cell.sheet) || area.bottom - cell.row || area.right - cell.column;
      return ahead >= 0 && loop.overlaps(area);
    }),
  );
}

function sumsItself(scan: Scan, cell: CellAddress): boolean {
  const term = scan.formula(cell)?.term;
  const isOwn = (part: Term) => part.kind === "reference" && areasOverlap(areaAt(part, cell), areaOf(cell));
  return term?.kind === "sum" && term.addends.some((addend) => addend.summed && isOwn(addend.term));
}

function judge(scan: Scan, cycle: Cycle, isReported: (cell: CellAddress) => boolean) {
  const loop = new AreaSet(cycle.map(areaOf));
  const inCycle = (area: Area) => loop.overlaps(area);
  const { iterate } = scan.snapshot.calculation;
  const switches = cycle.flatMap((cell) =>
    (scan.formula(cell)?.calls ?? []).flatMap((call) => {
      const state = switchIn(scan, call, cell, inCycle);
      return state ? [{ cell, state }] : [];
    }),
  );
  const selfSummed = cycle.filter((cell) => sumsItself(scan, cell));
  const verdict = (severity: Fault["severity"], cells: Cycle, problem: string) => ({ severity, cells, problem, cycle });
  if (selfSummed.length > 0) return verdict("error", selfSummed, "This total includes itself.");
  if (switches.length > 0) {
    const isLive = !iterate && switches.every(({ state }) => state === "open");
    const cells = switches.map(({ cell }) => cell);
    const problem = "The circularity is switched on but iterative calculation is off, so it is not solved.";
    return isLive ? verdict("warning", cells, problem) : undefined;
  }
  const causes = cycle.filter(isReported);
  const cells = causes.length > 0 ? causes : closingCells(scan, cycle, loop);
  // A lookup's range may hold the formula without the lookup ever landing on it, and IF may never take the branch.
  const isCertain = cycle.every(
    (cell) =>
      !scan.formula(cell)?.calls.some(({ name }) => /^(?:IFS?|INDEX|CHOOSE|OFFSET|SWITCH)$|LOOKUP|.IFS?$/.test(name)),
  );
  if (!iterate)
    return verdict(
      isCertain ? "error" : "warning",
      cells,
      "This closes a circular reference, and iterative calculation is off.",
    );
  const isCustomary = causes.length === 0 && cycle.some((cell) => says("customaryLoop", scan.rowLabel(cell)));
  return verdict(
    isCustomary ? "note" : "warning",
    cells,
    "This closes a circular reference that has no switch, so an error that enters it can never leave.",
  );
}

/**
 * Loops. One that a switch can break is left, unless it is on while iteration is off.
 *
 *     Interest   =B3*5%       found. With =IF(Switch,B3*5%,0) it is left.
 *     Cash       =100-B1
 *     Debt       =500-B2
 */
export const circularity = defineRule({
  name: "circularity",
  needs: "values",
  isIndirect: true,
  *find(scan, { isReported }) {
    const cycles = scan.graph.cycles();
    const verdicts = cycles.flatMap((cycle) => judge(scan, cycle, isReported) ?? []);
    // A filled row makes the same loop in every period.
    const runs = groupBy(
      verdicts,
      ({ cells: [cell], problem }) => `${problem} ${cell?.sheet} ${cell && scan.formula(cell)?.pattern}`,
    );
    for (const run of runs.values()) {
      const [{ severity, problem, cycle }] = run;
      const message = `${problem} The loop runs through ${listed(coalesceCells(cycle).map(formatArea))}.`;
      yield { severity, areas: coalesceCells(run.flatMap(({ cells }) => cells)), message };
    }
    const judged = new Set(verdicts.map(({ cycle }) => cycle));
    const areas = coalesceCells(cycles.filter((cycle) => !judged.has(cycle)).flat());
    const message = "This is a new circular reference, behind a switch. Make sure that it is intended.";
    if (areas.length > 0) yield { severity: "note", onlyIfNew: true, areas, message };
  },
});
