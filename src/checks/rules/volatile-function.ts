import { uniq } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import { NETWORK_FUNCTIONS } from "../../formula/network.ts";
import { defineRule } from "../rule.ts";

const CONCERNS: readonly [names: readonly string[], concern: string][] = [
  [["NOW", "TODAY"], "follows the clock, so the results change with the day the file is opened"],
  [["RAND", "RANDBETWEEN", "RANDARRAY"], "gives new numbers at every calculation, so the results cannot be reproduced"],
  [["OFFSET", "INDIRECT", "CELL", "INFO"], "is calculated at every change, and hides what it reads from tracing"],
  [[...NETWORK_FUNCTIONS], "reaches over the network, and can send cell contents with its request"],
];
const CONCERN_OF = new Map(CONCERNS.flatMap(([names, concern]) => names.map((name) => [name, concern])));

export const volatileFunction = defineRule({
  name: "volatile-function",
  needs: "values",
  *find(scan) {
    const uses = scan.fills.flatMap(({ block, formula }) =>
      uniq(formula.calls.map(({ name }) => name)).flatMap((name) => (CONCERN_OF.has(name) ? { name, block } : [])),
    );
    for (const [name, group] of groupBy(uses, (use) => use.name)) {
      yield { severity: "note", areas: group.map(({ block }) => block), message: `${name} ${CONCERN_OF.get(name)}.` };
    }
  },
});
