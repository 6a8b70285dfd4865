import { areasAt } from "../../analysis/structure/evaluate.ts";
import { isAmount } from "../../analysis/structure/items.ts";
import { namesMeasure } from "../../analysis/structure/key-outputs.ts";
import { DOWN } from "../../analysis/structure/lines.ts";
import { keyOf, saysTotal } from "../../analysis/structure/sums.ts";
import { someOf } from "../../base/wording.ts";
import { type CellAddress, cornerOf } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import type { Fact } from "../examiner.ts";
import { cellsOf } from "../report.ts";
import type { Input } from "./inputs.ts";
import { standsAlone } from "./lines.ts";
import { fact, type Subject } from "./subject.ts";

const MOST_NAMED = 6;
const MOST_READERS = 200;
const ARITHMETIC = /^[*/^]$/;

/** Plain arithmetic on figures that are all there, so that no branch, limit or zero can be holding it still. */
function isUngated({ scan }: Subject, cell: CellAddress): boolean {
  const formula = scan.formula(cell);
  if (!formula?.calls.every(({ name }) => ARITHMETIC.test(name)) || formula.parts.some(({ kind }) => kind === "opaque"))
    return false;
  return areasAt(formula.references, cell).every((area) => sizeOf(area) === 1 && scan.number(cornerOf(area)));
}

/** Inputs that formulas read, and yet moved nothing. */
export function idleInputFacts(subject: Subject, idle: readonly Input[]): Fact[] {
  const isCancelled = ({ area }: Input) => {
    const readers = subject.scan.graph.dependents(area);
    return (
      readers.length > 0 &&
      readers.every((each) => sizeOf(each) <= MOST_READERS && cellsOf([each]).every((cell) => isUngated(subject, cell)))
    );
  };
  const cancelled = idle.filter((input) => input.cells.length === 1 && isCancelled(input));
  const others = idle.filter((input) => !cancelled.includes(input) && standsAlone(subject.scan, input.first));
  const names = someOf(
    others.map(({ first }) => subject.name(first)),
    MOST_NAMED,
  );
  const maybe = `Nothing moves when these move a little: ${names}. A limit, a switch or another scenario may be why.`;
  return [
    ...cancelled.map(({ area, first }) =>
      fact(
        "dead-input",
        "judgment",
        [area],
        `${subject.name(first)} drives nothing: the formulas that read it cancel it out.`,
      ),
    ),
    ...(others.length > 0
      ? [
          fact(
            "dead-input",
            "suspicion",
            others.map(({ area }) => area),
            maybe,
          ),
        ]
      : []),
  ];
}

/** Totals and results that the work wrote and no input moved. */
export function unresponsiveFacts(subject: Subject, responsive: ReadonlySet<string>): Fact[] {
  const { scan } = subject;
  return subject.fills.flatMap(({ block, first, formula }) => {
    const label = scan.rowLabel(first);
    const isResult = (saysTotal(label) || namesMeasure(label)) && isAmount(scan, first) && !subject.copy.checkAt(first);
    if (!isResult || cellsOf([block]).some((cell) => responsive.has(keyOf(cell)))) return [];
    const isPlainTotal = saysTotal(label) && formula.term.kind === "sum" && formula.calls.length === 0;
    const items = [DOWN.step(first, -1), DOWN.step(first, -2)];
    const ignoresItems =
      isPlainTotal &&
      scan.number(first) === 0 &&
      items.every((item) => isAmount(scan, item) && scan.number(item) !== 0 && !scan.graph.isReferenced(item));
    const message = `${subject.name(first)} responds to no input${ignoresItems ? ", and does not read the figures above it" : ""}.`;
    return [fact("unresponsive-output", ignoresItems ? "judgment" : "suspicion", [block], message)];
  });
}
