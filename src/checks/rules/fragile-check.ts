import { uniqBy } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import type { ChangeSet } from "../change-set.ts";
import { type Break, brokeBefore } from "../evidence/broken-identities.ts";
import { areasOfIdentity } from "../evidence/identities.ts";
import { movedInputs } from "../evidence/moved-inputs.ts";
import { defineRule, type Fault, figure } from "../rule.ts";

const MOST_NAMED = 3;

function brokenIdentities(change: ChangeSet, breaks: readonly Break[]): Fault[] {
  return [...groupBy(breaks, ({ identity }) => identity)].map(([identity, all]) => {
    const telling = all.filter(({ isTelling }) => isTelling);
    const candidates = telling.length > 0 ? telling : all;
    const fresh = candidates.slice(0, 4).find((each) => !brokeBefore(change, each));
    const { equation, input, move, gap } = fresh ?? all[0];
    const others = [...new Set(all.map((each) => each.input))].filter((other) => other !== input);
    const now = equation.check ? `The check ${change.name(equation.cell)} holds` : "The balance sheet balances";
    const then = `${gap > 0 ? `is out by ${figure(gap)}` : "fails"} when ${change.name(input.first)} ${move.text}`;
    const more = others.length > 0 ? ` Moving ${change.names(others, MOST_NAMED)} breaks it too.` : "";
    const cause = telling.length > 0 ? " One side does not follow the inputs." : "";
    const text = `${now} now, but ${then}.${more}${cause}`;
    const areas = areasOfIdentity(identity);
    return { severity: telling.length > 0 ? "warning" : "note", areas, message: text, inherited: !fresh };
  });
}

/**
 * Checks that hold at today's inputs only.
 *
 *     Dividend        0
 *     Equity          =B5+B6       leaves the dividend out, while cash pays it
 *     Balance check   =B4-B7       found, since it fails once the dividend is 10
 */
export const fragileCheck = defineRule({
  name: "fragile-check",
  needs: "change",
  *find(_, context) {
    const { breaks, failedAssertions } = movedInputs(context);
    yield* brokenIdentities(context.change, breaks);
    for (const { label, input, move } of uniqBy(failedAssertions, (failure) => failure.label)) {
      const message = `The saved check "${label}" holds now, and fails when ${context.change.name(input.first)} ${move.text}.`;
      yield { severity: "note", areas: [input.area], message };
    }
  },
});
