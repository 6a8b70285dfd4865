import { counted, someOf, withAnd } from "../../base/wording.ts";
import { formatArea } from "../../formula/address.ts";
import type { FixPart, OutputMove, Proof, Proved, ReviewFinding } from "./prover.ts";

const MOVES_QUOTED = 2;
const PERCENT = new Intl.NumberFormat("en-US", {
  style: "percent",
  maximumSignificantDigits: 2,
  signDisplay: "always",
});

/** As in "+12%". A rate's move is read from its two values: a percentage of a percentage would pass for points. */
export const changeOf = ({ change, before }: OutputMove): string | undefined =>
  change === undefined || before.includes("%") ? undefined : PERCENT.format(change);

/** All that a proof shows besides its moves, a sentence each. */
export const remarksOn = ({ moves, movesKeyOutput, mends, unpredictable, whyUnpredictable }: Proved): string[] => [
  ...(movesKeyOutput || unpredictable > 0
    ? []
    : [`It moves no ${moves.length > 0 ? "key " : ""}output at today's inputs.`]),
  ...(mends.length > 0 ? [`It clears the error or failing check in ${someOf(mends.map(formatArea), 3)}.`] : []),
  ...(unpredictable > 0
    ? [
        `Its effect on ${counted(unpredictable, "cell")} cannot be predicted${whyUnpredictable ? ` (${whyUnpredictable})` : ""}.`,
      ]
    : []),
];

export function describeProof(proof: Proof): string {
  if (!proof.proved) return `Unproved: the fix is withheld, since ${proof.reason}.`;
  const moves = proof.moves
    .slice(0, MOVES_QUOTED)
    .map(({ label, cell, before, after }) => `${label} (${cell}) from ${before} to ${after}`);
  const effect = moves.length > 0 ? `The fix moves ${moves.join(", and ")}.` : "The fix calculates.";
  return [effect, ...remarksOn(proof)].join(" ");
}

export const describeParts = (parts: readonly FixPart[]): string =>
  `The fix, tried as one: ${parts.map(({ cells, fix }) => `${fix} in ${cells.join(", ")}`).join("; ")}.`;

/** What is said of a finding for which nothing could be tried. Code's own findings are facts, and need no proof. */
export const withoutProof = ({ foundBy }: Pick<ReviewFinding, "foundBy">): string | undefined =>
  foundBy.includes("code") ? undefined : "Unproved: no fix was proposed, so there was nothing to try.";

export const describeFinders = ({ foundBy, disputed }: ReviewFinding): string =>
  `Found by ${withAnd(foundBy.map((finder) => (finder === "code" ? "code" : "a language model")))}${disputed === undefined ? "" : ", and disputed"}`;
