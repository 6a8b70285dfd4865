import { reads } from "../../../analysis/lexicon/figure-words.ts";
import { isRoundingOf } from "../../../analysis/structure/evaluate.ts";
import { areaOf } from "../../../formula/address.ts";
import type { ChangeSet } from "../../change-set.ts";
import type { Claim } from "../../claims/claims.ts";
import { sizeOfFigure } from "../../claims/figures.ts";
import { beyondComparing, entriesOf, figuresAsked } from "../../request/entries.ts";
import { defineRule, type Fault, figure } from "../../rule.ts";
import { misentered } from "./misentered.ts";
import { misplaced } from "./misplaced.ts";

/** 1 if the figure's clause speaks only of a rise, and -1 if only of a fall. */
export function directionOf(words: string): number {
  return Number(reads("raises", words)) - Number(reads("lowers", words));
}

/** An old number that was moved by the figure that the request gives, the other way. */
function* movedBackwards(change: ChangeSet): Generator<Fault> {
  for (const { cell, value, was = 0, follows } of entriesOf(change)) {
    const [now, before] = [Math.abs(value), Math.abs(was)];
    const isBackwards = ({ figure: given, lead, trail }: Claim) => {
      const step = -directionOf(`${lead} ${trail}`) * sizeOfFigure(given);
      const results = given.kind === "percent" ? [before * (1 + step), before + step] : [before + step];
      return step !== 0 && results.some((result) => isRoundingOf(now, result));
    };
    // Where the request moves several lines, its "up" may be for another.
    const isOnlyWay = follows.every(({ sentence }) => directionOf(sentence) !== 0);
    const claim = before > 0 && isOnlyWay && follows.every(isBackwards) ? follows[0] : undefined;
    if (!claim) continue;
    const message = `${change.name(cell)} went from ${figure(was)} to ${figure(value)}, which is ${claim.figure.text} the other way than the request says.`;
    yield { severity: "warning", areas: [areaOf(cell)], message };
  }
}

/** "1.450" typed as 1.45, where the request's other figures show that its decimal mark is the other one. */
function* misreadThousands(change: ChangeSet): Generator<Fault> {
  const entries = entriesOf(change);
  const hasDecimals = (mark: string) =>
    entries.some(({ value, holds }) =>
      holds.some(
        ({ figure: { text, readings } }) =>
          /\d([.,])\d\d?(?![\d.,])/.exec(text)?.[1] === mark && readings[0].digits === value,
      ),
    );
  for (const { cell, value, holds } of entries) {
    const isMisread = ({ figure: { text, scales } }: Claim) => {
      const [, whole, mark, rest] = /^\D*([1-9]\d{0,2})([.,])(\d{3})\D*$/.exec(text) ?? [];
      const isDecimal = scales[0] === 1 && value === Number(`${whole}.${rest}`);
      return isDecimal && hasDecimals(mark === "." ? "," : ".") && !hasDecimals(mark ?? "");
    };
    if (!holds[0] || !holds.every(isMisread)) continue;
    const message = `${change.name(cell)} holds ${figure(value)}, and the request says ${holds[0].figure.text}, which is a thousand times that.`;
    yield { severity: "warning", areas: [areaOf(cell)], message };
  }
}

/**
 * Inputs that are not what the user said. With "Flour is now 0.92 and butter 8.40":
 *
 *     Flour    0.29    found, as is 8.40 here, or the old price left standing
 *     Butter   8.40
 *     Milk     1.10    left to `unasked-change`, if it was 1.05
 */
export const unlikeRequest = defineRule({
  name: "unlike-request",
  needs: "change",
  *find(_, { change, log }) {
    if (figuresAsked(change).length === 0) return;
    const reason = beyondComparing(change);
    if (reason) {
      log.notChecked.push(`The figures in the request were not compared with what was typed: ${reason}.`);
      return;
    }
    log.checked.push("The figures in the request, against what was typed.");
    yield* misentered(change);
    yield* misreadThousands(change);
    yield* misplaced(change);
    yield* movedBackwards(change);
  },
});
