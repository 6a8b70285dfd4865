import { namesMeasure } from "../../analysis/structure/key-outputs.ts";
import { DOWN, isAmount } from "../../analysis/structure/lines.ts";
import { AreaSet, cellsOf } from "../../analysis/structure/scan.ts";
import { keyOf, saysTotal } from "../../analysis/structure/sums.ts";
import type { ChangeSet } from "../change-set.ts";
import { movedInputs } from "../evidence/moved-inputs.ts";
import { defineRule, type Fault } from "../rule.ts";
import { selectionOf } from "./matching/keys.ts";

function unresponsive(change: ChangeSet, responsive: ReadonlySet<string>): Fault[] {
  const { scan } = change;
  // A key that no row has, such as an agent with no sales, rightly gives nothing whatever the figures are.
  const selections = scan.fills.filter(({ formula }) => formula.calls.some(selectionOf)).map(({ block }) => block);
  // So does what is worked out from a snapshot of cases, whose figures are typed by right.
  const excused = [...selections, ...change.sensitivities.areas];
  const still = new AreaSet([...excused, ...scan.graph.downstream(excused)]);
  return change.fills.flatMap(({ block, first, formula }) => {
    const label = scan.rowLabel(first);
    const isResult = (saysTotal(label) || namesMeasure(label)) && isAmount(scan, first) && !change.copy.checkAt(first);
    if (!isResult || still.has(first) || cellsOf([block]).some((cell) => responsive.has(keyOf(cell)))) return [];
    const isPlainTotal = saysTotal(label) && formula.term.kind === "sum" && formula.calls.length === 0;
    const items = [DOWN.step(first, -1), DOWN.step(first, -2)];
    const ignoresItems =
      isPlainTotal &&
      scan.number(first) === 0 &&
      items.every((item) => isAmount(scan, item) && scan.number(item) !== 0 && !scan.graph.isReferenced(item));
    const message = `${change.name(first)} responds to no input${ignoresItems ? ", and does not read the figures above it" : ""}.`;
    return [{ severity: ignoresItems ? "warning" : "note", areas: [block], message }];
  });
}

/**
 * Totals and results that the change wrote and no input moves.
 *
 *     Rent    40
 *     Staff   90
 *     Total   =SUM(C1:C2)    a warning. In a template that is still empty, a note.
 */
export const unresponsiveOutput = defineRule({
  name: "unresponsive-output",
  needs: "change",
  find(_, context) {
    const { isExhaustive, responsive } = movedInputs(context);
    return isExhaustive ? unresponsive(context.change, responsive) : [];
  },
});
