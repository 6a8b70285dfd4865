import { evaluate } from "../../analysis/structure/evaluate.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import { areaAt, isCall, referencesIn, type Term } from "../../analysis/structure/term.ts";
import type { CellAddress } from "../../formula/address.ts";
import { spell } from "../evidence/difference.ts";
import { defineRule, figure, quote, warnings } from "../rule.ts";
import { folded, keyAt, loosened, selectionOf } from "./matching/keys.ts";

/** The conditions that an IFS, or IFs nested in their last argument, try in turn. */
function ladderOf(term: Term | undefined): Term[] {
  if (isCall(term, "IFS")) return term.operands.filter((_, index) => index % 2 === 0);
  const [condition, , otherwise] = isCall(term, "IF") ? term.operands : [];
  return condition ? [condition, ...ladderOf(otherwise)] : [];
}

/** A figure against a bound that is the same all along the fill. `side` is 1 for above and -1 for below. */
function boundIn(scan: Scan, term: Term, cell: CellAddress) {
  const [subject, bound] = isCall(term, "<", "<=", ">", ">=") ? term.operands : [];
  if (term.kind !== "call" || !subject || !bound) return [];
  const isFixed = referencesIn(bound).every(({ rows }) => !rows[0].relative);
  const side = term.name.startsWith(">") ? 1 : -1;
  return isFixed ? { subject: spell(subject, cell), side, limit: evaluate(scan, bound, cell) } : [];
}

function shadowedTier(scan: Scan, { first, formula }: Fill): string | undefined {
  for (const call of formula.calls) {
    const [head, ...later] = ladderOf(call).flatMap((condition) => boundIn(scan, condition, first));
    const hidden = later.find(
      ({ subject, side, limit }) => subject === head?.subject && side === head.side && side * limit > side * head.limit,
    );
    if (head && hidden)
      return `The test against ${figure(hidden.limit)} is never reached by a figure that meets it: the one against ${figure(head.limit)} comes first.`;
  }
  return undefined;
}

function quotedOperand({ formula }: Fill): string | undefined {
  const texts = (terms: readonly (Term | undefined)[]) =>
    terms.flatMap((term) => (term?.kind === "literal" && typeof term.value === "string" ? term.value : []));
  const bounds = formula.calls.filter((call) => isCall(call, "<", "<=", ">", ">=")).flatMap(({ operands }) => operands);
  const number = texts(bounds).find((text) => /^\d[\d.,/-]*%?$/.test(text));
  if (number && bounds.every(({ kind }) => kind !== "call"))
    return `${quote(number)} is in quotes, and Excel takes any text to be greater than any number.`;
  const criteria = formula.calls.flatMap((call) => selectionOf(call)?.criteria.map(([, criterion]) => criterion) ?? []);
  const address = texts(criteria).find((text) => /^[<>]=?(?:\$?[A-Z]{1,2}\$?\d+|[A-Z]+\(\))$/.test(text));
  return address && `The criterion ${quote(address)} is all in quotes, so it reads no cell and no number meets it.`;
}

/** A typed key that its list has only in another spelling. */
function misspeltKey(scan: Scan, { first, formula }: Fill): string | undefined {
  for (const [range, criterion] of formula.calls.flatMap((call) => selectionOf(call)?.criteria ?? [])) {
    const key = criterion?.kind === "literal" ? criterion.value : undefined;
    if (range?.kind !== "reference" || typeof key !== "string" || /[*?<>=]/.test(key)) continue;
    const keys = scan.addressesIn(areaAt(range, first)).flatMap((cell) => keyAt(scan, cell) ?? []);
    const isAkin = (other: string) =>
      other.length > 2 &&
      Math.abs(other.length - loosened(key).length) < 3 &&
      (other.startsWith(loosened(key)) || loosened(key).startsWith(other));
    const twin = keys.some((each) => folded(String(each)) === folded(key))
      ? undefined
      : keys.find((each) => typeof each === "string" && !/\d/.test(each) && isAkin(loosened(each)));
    if (twin) return `No row has ${quote(key)}. The list spells it ${quote(String(twin))}.`;
  }
  return undefined;
}

/**
 * A condition that can never be met.
 *
 *     Bonus   =IF(B2>100,5%,IF(B2>500,8%,0))    found. With 500 tried first it is left.
 *     Late    =COUNTIF(B2:B9,">F1")             found
 */
export const deadBranch = defineRule({
  name: "dead-branch",
  needs: "change",
  find: (scan, { change }) =>
    warnings(change.fills, (fill) => shadowedTier(scan, fill) ?? quotedOperand(fill) ?? misspeltKey(scan, fill)),
  audit: (scan) => warnings(scan.fills, (fill) => shadowedTier(scan, fill) ?? quotedOperand(fill)),
});
