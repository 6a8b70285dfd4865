import type { Area, CellAddress } from "../../formula/address.ts";
import { targetOf } from "../../formula/references.ts";
import { type Region, regionAt, sweep } from "../../formula/region.ts";
import { type Expression, functionName } from "../../formula/syntax.ts";
import type { Scope } from "../graph/scope.ts";

export interface Reference extends Region {
  readonly kind: "reference";
  /** Absent for the formula's own sheet, so that formulas on sibling sheets compare equal. */
  readonly sheet: string | undefined;
}

export interface Addend {
  readonly sign: number;
  readonly term: Term;
  /** An argument of SUM, which takes ranges and passes over text. */
  readonly summed: boolean;
}

/** A function, or an operator other than + and -. */
export interface Call {
  readonly kind: "call";
  readonly name: string;
  readonly operands: readonly Term[];
}

/**
 * A formula as a modeller reads it, true of every cell that it is filled into: names are resolved, and `+`, `-` and
 * SUM are one list of addends however they were spelled.
 */
export type Term =
  | Reference
  | Call
  | { readonly kind: "sum"; readonly addends: readonly Addend[] }
  | { readonly kind: "literal"; readonly value: number | string | boolean }
  /** What the audit cannot see into, such as #REF!, another workbook or a LET variable. In capitals. */
  | { readonly kind: "opaque"; readonly text: string };

const opaque = (text: string): Term => ({ kind: "opaque", text });

export function toTerm(node: Expression | null | undefined, scope: Scope, home: CellAddress): Term {
  const call = (name: string, parts: readonly (Expression | null)[]): Term => ({
    kind: "call",
    name,
    operands: parts.map((part) => toTerm(part, scope, home)),
  });
  if (!node) return opaque("");
  if (signedParts(node)) return toSum(node, scope, home);
  switch (node.type) {
    case "Literal":
      return { kind: "literal", value: node.value };
    case "ErrorLiteral":
      return opaque(node.value);
    case "ReferenceIdentifier": {
      const target = targetOf(node, home);
      const region = scope.regionOf(target, home, false);
      if (!region) return opaque(node.value.toUpperCase());
      const sheet = region.sheet === home.sheet ? undefined : region.sheet;
      return { kind: "reference", sheet, rows: region.rows, columns: region.columns };
    }
    case "UnaryExpression": {
      const [operand] = node.arguments;
      const isPercentage = node.operator === "%" && operand?.type === "Literal" && typeof operand.value === "number";
      return isPercentage
        ? { kind: "literal", value: Number(operand.value) / 100 }
        : call(node.operator, node.arguments);
    }
    case "BinaryExpression":
      return call(node.operator, node.arguments);
    case "CallExpression":
      return call(functionName(node) ?? "", node.arguments);
    case "LetExpression":
      return call("LET", [...node.declarations.map(({ init }) => init), node.body]);
    case "LambdaExpression":
      return call("LAMBDA", [node.body]);
    default:
      return opaque(JSON.stringify(node));
  }
}

function signedParts(node: Expression): [sign: number, part: Expression | null][] | undefined {
  if (node.type === "CallExpression") {
    return functionName(node) === "SUM" ? node.arguments.map((part) => [1, part]) : undefined;
  }
  if (node.type !== "UnaryExpression" && node.type !== "BinaryExpression") return undefined;
  if (node.operator !== "+" && node.operator !== "-") return undefined;
  const last = node.arguments.length - 1;
  return node.arguments.map((part, index) => [node.operator === "-" && index === last ? -1 : 1, part]);
}

/** Without recursion, since a chain of additions may be thousands long. */
function toSum(root: Expression, scope: Scope, home: CellAddress): Term {
  const addends: Addend[] = [];
  const pending: [Expression | null, number, boolean][] = [[root, 1, false]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, sign, summed] = next;
    const parts = node && signedParts(node);
    if (parts) {
      for (const [inner, part] of parts.reverse()) pending.push([part, sign * inner, node.type === "CallExpression"]);
    } else if (node) addends.push({ sign, term: toTerm(node, scope, home), summed });
  }
  const [only] = addends;
  if (!only || addends.length > 1 || only.summed) return { kind: "sum", addends };
  const number = numberIn(only.term);
  if (number !== undefined) return { kind: "literal", value: only.sign * number };
  return only.sign > 0 ? only.term : { kind: "sum", addends };
}

export const numberIn = (term: Term | undefined): number | undefined =>
  term?.kind === "literal" && typeof term.value === "number" ? term.value : undefined;

export const addendsOf = (term: Term): readonly Addend[] =>
  term.kind === "sum" ? term.addends : [{ sign: 1, term, summed: false }];

export function childrenOf(term: Term): readonly Term[] {
  if (term.kind === "sum") return term.addends.map((addend) => addend.term);
  return term.kind === "call" ? term.operands : [];
}

/** The term and everything inside it, in the order written. */
export function partsOf(root: Term): Term[] {
  const parts: Term[] = [];
  const pending = [root];
  for (let term = pending.pop(); term; term = pending.pop()) {
    parts.push(term);
    for (const child of childrenOf(term).toReversed()) pending.push(child);
  }
  return parts;
}

export const referencesIn = (term: Term): Reference[] => partsOf(term).filter((part) => part.kind === "reference");

export function isCall<Name extends string>(term: Term | undefined, ...names: Name[]): term is Call & { name: Name } {
  return term?.kind === "call" && names.includes(term.name as Name);
}

export function isOneCell({ rows, columns }: Region): boolean {
  return [rows, columns].every(([first, last]) => first.offset === last.offset && first.relative === last.relative);
}

/** The cells that a reference names when its formula stands in `cell`. */
export const areaAt = (reference: Reference, cell: CellAddress): Area => ({
  sheet: reference.sheet ?? cell.sheet,
  ...regionAt(reference, cell),
});

/** The cells that a reference names from anywhere in a filled block. */
export const areaOver = (reference: Reference, block: Area): Area => ({
  sheet: reference.sheet ?? block.sheet,
  ...sweep(reference, block),
});

/** What the parts of a formula add, subtract, multiply, divide or raise. */
export const operandsIn = (parts: readonly Term[]): Term[] =>
  parts.filter((part) => part.kind === "sum" || isCall(part, "*", "/", "^")).flatMap(childrenOf);
