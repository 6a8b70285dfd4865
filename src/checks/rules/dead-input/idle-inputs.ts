import { cellsOf } from "../../../analysis/structure/area-set.ts";
import { areasAt } from "../../../analysis/structure/evaluate.ts";
import { someOf } from "../../../base/wording.ts";
import { type CellAddress, cornerOf } from "../../../formula/address.ts";
import { sizeOf } from "../../../formula/rect.ts";
import type { ChangeSet } from "../../change-set.ts";
import type { Input } from "../../evidence/inputs.ts";
import { standsAlone } from "../../evidence/series.ts";
import type { Fault } from "../../rule.ts";

const MOST_NAMED = 6;
const MOST_READERS = 200;
const ARITHMETIC = /^[*/^]$/;

/** Plain arithmetic on figures that are all there, so that no branch, limit or zero can be holding it still. */
function isUngated({ scan }: ChangeSet, cell: CellAddress): boolean {
  const formula = scan.formula(cell);
  if (!formula?.calls.every(({ name }) => ARITHMETIC.test(name)) || formula.parts.some(({ kind }) => kind === "opaque"))
    return false;
  return areasAt(formula.references, cell).every((area) => sizeOf(area) === 1 && scan.number(cornerOf(area)));
}

/**
 * Inputs that formulas read, and that yet move nothing.
 *
 *     Debt     300
 *     Equity   =B5+0*B1       a warning: plain arithmetic cancels it out
 *     Drawn    =MIN(B1,100)   a note: a limit holds it still
 */
export function* idleInputs(change: ChangeSet, idle: readonly Input[]): Generator<Fault> {
  const isCancelled = ({ area }: Input) => {
    const readers = change.scan.graph.dependents(area);
    return (
      readers.length > 0 &&
      readers.every((each) => sizeOf(each) <= MOST_READERS && cellsOf([each]).every((cell) => isUngated(change, cell)))
    );
  };
  const cancelled = idle.filter((input) => input.cells.length === 1 && isCancelled(input));
  const others = idle.filter((input) => !cancelled.includes(input) && standsAlone(change.scan, input.first));
  const names = someOf(
    others.map(({ first }) => change.name(first)),
    MOST_NAMED,
  );
  const maybe = `Nothing moves when these move a little: ${names}. A limit, a switch or another scenario may be why.`;
  for (const { area, first } of cancelled) {
    const message = `${change.name(first)} drives nothing: the formulas that read it cancel it out.`;
    yield { severity: "warning", areas: [area], message };
  }
  if (others.length > 0) yield { severity: "note", areas: others.map(({ area }) => area), message: maybe };
}
