import { membersOf } from "../../analysis/structure/sums.ts";
import {
  type Addend,
  addendsOf,
  areaAt,
  type Call,
  isCall,
  numberIn,
  type Reference,
  type Term,
} from "../../analysis/structure/term.ts";
import type { Area, CellAddress } from "../../formula/address.ts";
import { covers, heightOf, widthOf } from "../../formula/rect.ts";

/**
 * How a formula departs from the one expected. `shorter` and `longer` take in fewer or more cells, `period` reads the
 * right rows in another column, `shifted` reads the same shape anywhere else, and `constant` has another number or a
 * number for a reference.
 */
export type Difference =
  | { readonly kind: "none" | "plug" | "sign" | "operator" | "constant" | "shorter" | "longer" | "other" }
  | { readonly kind: "anchor" | "shifted" | "period"; readonly found: Area; readonly expected: Area };

const NONE: Difference = { kind: "none" };
const OTHER: Difference = { kind: "other" };

/** Both terms are read as if they stood in `cell`. Spelling, such as the order of addends, is no difference. */
export function differenceOf(found: Term, expected: Term, cell: CellAddress): Difference {
  if (found.kind === "reference" && expected.kind === "reference") return compareReferences(found, expected, cell);

  if (isCall(found, "*", "/") && found.operands.some((operand) => numberIn(operand) !== undefined)) {
    const scaled = found.operands.some((operand) => spell(operand, cell) === spell(expected, cell));
    if (scaled) return { kind: found.operands.some((operand) => numberIn(operand) === -1) ? "sign" : "plug" };
  }
  if (found.kind === "sum" || expected.kind === "sum") return compareSums(found, expected, cell);
  if (found.kind !== "call" && spell(found, cell) === spell(expected, cell)) return NONE;
  if (numberIn(found) !== undefined) return { kind: expected.kind === "call" ? "other" : "constant" };
  return found.kind === "call" && expected.kind === "call" ? compareCalls(found, expected, cell) : OTHER;
}

/** Equal for terms that work out the same thing from the same cells. */
export function spell(term: Term, cell: CellAddress): string {
  switch (term.kind) {
    case "reference": {
      const { sheet, top, left, bottom, right } = areaAt(term, cell);
      return `${sheet}!${top},${left}:${bottom},${right}`;
    }
    case "sum":
      return `(${term.addends.map(({ sign, term: part }) => `${sign}*${spell(part, cell)}`).sort()})`;
    case "call": {
      const operands = term.operands.map((operand) => spell(operand, cell));
      return `${term.name}(${term.name === "*" ? operands.sort() : operands})`;
    }
    default:
      return term.kind === "literal" ? JSON.stringify(term.value) : term.text;
  }
}

function compareReferences(one: Reference, other: Reference, cell: CellAddress): Difference {
  const [found, expected] = [areaAt(one, cell), areaAt(other, cell)];
  if (found.sheet !== expected.sheet) return OTHER;
  const ends = (reference: Reference) => [...reference.rows, ...reference.columns];
  const loosened = ends(one).some((end, index) => end.relative && !ends(other)[index]?.relative);
  if (heightOf(found) === heightOf(expected) && widthOf(found) === widthOf(expected)) {
    if (loosened) return { kind: "anchor", found, expected };
    if (covers(found, expected)) return NONE;
    return { kind: found.top === expected.top && other.columns[0].relative ? "period" : "shifted", found, expected };
  }
  if (covers(expected, found)) return { kind: "shorter" };
  return covers(found, expected) ? { kind: "longer" } : OTHER;
}

/** One slip, perhaps made in several places, or else just another formula. */
function combine(differences: readonly Difference[]): Difference {
  const [first = NONE, ...rest] = differences.filter(({ kind }) => kind !== "none");
  return rest.every(({ kind }) => kind === first.kind) ? first : OTHER;
}

function compareCalls(found: Call, expected: Call, cell: CellAddress): Difference {
  if (found.operands.length !== expected.operands.length) return OTHER;
  const operands = combine(
    found.operands.map((operand, index) => differenceOf(operand, expected.operands[index] ?? operand, cell)),
  );
  if (found.name !== expected.name) return operands.kind === "none" ? { kind: "operator" } : OTHER;
  return operands.kind !== "anchor" && spell(found, cell) === spell(expected, cell) ? NONE : operands;
}

function compareMembers(found: Term, expected: Term, cell: CellAddress): Difference | undefined {
  const [own, wanted] = [membersOf(found, cell), membersOf(expected, cell)];
  if (!own || !wanted) return undefined;
  const shared = [...own].filter(([key]) => wanted.has(key));
  const alike = shared.every(([key, { weight }]) => wanted.get(key)?.weight === weight);
  const flipped = shared.every(([key, { weight }]) => Math.abs(wanted.get(key)?.weight ?? 0) === Math.abs(weight));
  if (shared.length === own.size && shared.length === wanted.size && flipped) return alike ? NONE : { kind: "sign" };
  if (!alike || addendsOf(found).length === addendsOf(expected).length) return undefined;
  if (shared.length === own.size) return { kind: "shorter" };
  return shared.length === wanted.size ? { kind: "longer" } : undefined;
}

function compareSums(found: Term, expected: Term, cell: CellAddress): Difference {
  const byMembers = compareMembers(found, expected, cell);
  if (byMembers) return byMembers;
  const keyed = (term: Term) => addendsOf(term).map((addend) => ({ ...addend, key: spell(addend.term, cell) }));
  const missing = keyed(expected);
  const matched: Difference[] = [];
  const extra = keyed(found).filter(({ key, sign, term }) => {
    const index = missing.findIndex((other) => other.key === key && other.sign === sign);
    const [twin] = index < 0 ? [] : missing.splice(index, 1);
    if (twin) matched.push(differenceOf(term, twin.term, cell));
    return !twin;
  });
  if (missing.length === 0 && extra.length === 0) return combine(matched);
  if (missing.length === 0) return { kind: extra.every(({ term }) => numberIn(term)) ? "plug" : "longer" };
  if (extra.length === 0) return { kind: "shorter" };
  if (extra.length !== missing.length) return OTHER;
  return combine(extra.map((addend, index) => compareAddends(addend, missing[index] ?? addend, cell)));
}

function compareAddends(found: Addend, expected: Addend, cell: CellAddress): Difference {
  const difference = differenceOf(found.term, expected.term, cell);
  if (found.sign === expected.sign) return difference;
  return difference.kind === "none" ? { kind: "sign" } : OTHER;
}
