import { escapeRegExp } from "es-toolkit";
import { sameName } from "../../formula/address.ts";
import type { Position } from "../../formula/rect.ts";
import { targetOf } from "../../formula/references.ts";
import { regionAt } from "../../formula/region.ts";
import { type Expression, functionName, parseFormula } from "../../formula/syntax.ts";
import { valueAt } from "../../workbook/cells.ts";
import { displayText } from "../../workbook/display.ts";
import { isError, type Snapshot, type Value } from "../../workbook/snapshot.ts";

/** What a rule's formula gives in a cell. */
export type Reading = (cell: Position) => Value;

export interface Scope {
  readonly snapshot: Snapshot;
  readonly sheet: string;
  /** The cell that the formula is written for. */
  readonly origin: Position;
}

const WRONG_TYPE = { error: "#VALUE!" };
const KINDS = ["number", "string", "boolean"];
const BLANK_AS: Readonly<Record<string, Value>> = { string: "", boolean: false };

/** Excel's order: numbers, then text whatever its case, then FALSE and TRUE. A blank is the other's kind of nothing. */
export function compare(first: Value, second: Value): number {
  if (isError(first) || isError(second)) return Number.NaN;
  const [a, b] = [first ?? BLANK_AS[typeof second] ?? 0, second ?? BLANK_AS[typeof first] ?? 0];
  if (typeof a !== typeof b) return KINDS.indexOf(typeof a) - KINDS.indexOf(typeof b);
  if (typeof a === "string") return a.localeCompare(String(b), "en", { sensitivity: "accent" });
  return Number(Number(a).toPrecision(15)) - Number(Number(b).toPrecision(15));
}

export const isTrue = (value: Value): boolean => value === true || (typeof value === "number" && value !== 0);

type Operation = (values: readonly Value[]) => Value;

const ordering =
  (holds: (order: number) => boolean): Operation =>
  ([a = null, b = null]) =>
    holds(compare(a, b));

const arithmetic =
  (result: (a: number, b: number) => number): Operation =>
  (values) =>
    values.some((value) => typeof value === "string") ? WRONG_TYPE : result(Number(values[0]), Number(values[1]));

/** Excel saves its "text contains" rule as a SEARCH, in which `*` and `?` stand for other characters. */
function search([sought = null, within = null]: readonly Value[]): Value {
  const text = displayText(within).toLowerCase();
  const parts = displayText(sought)
    .toLowerCase()
    .split("*")
    .map((part) => new RegExp(part.split("?").map(escapeRegExp).join("."), "s"));
  let [first, from] = [-1, 0];
  for (const part of parts) {
    const found = part.exec(text.slice(from));
    if (!found) return WRONG_TYPE;
    if (first < 0) first = found.index;
    from += found.index + found[0].length;
  }
  return first + 1;
}

const OPERATIONS: Readonly<Record<string, Operation>> = {
  "=": ordering((order) => order === 0),
  "<>": ordering((order) => order !== 0),
  "<": ordering((order) => order < 0),
  "<=": ordering((order) => order <= 0),
  ">": ordering((order) => order > 0),
  ">=": ordering((order) => order >= 0),
  "+": arithmetic((a, b) => a + b),
  "-": arithmetic((a, b) => a - b),
  "unary -": arithmetic((a) => -a),
  "unary %": arithmetic((a) => a / 100),
  ABS: arithmetic(Math.abs),
  ISERROR: (values) => values.some(isError),
  SEARCH: search,
  AND: (values) => values.every((value) => isTrue(value) || value === null || typeof value === "string"),
  OR: (values) => values.some(isTrue),
  NOT: ([value = null]) => (typeof value === "string" ? WRONG_TYPE : !isTrue(value)),
};

function applied(name: string | undefined, nodes: readonly (Expression | null)[], scope: Scope): Reading | undefined {
  const operation = OPERATIONS[name ?? ""];
  const operands = nodes.flatMap((node) => (node && readingOf(node, scope)) ?? []);
  if (!operation || operands.length < nodes.length) return undefined;
  return (cell) => {
    const values = operands.map((operand) => operand(cell));
    return (name === "ISERROR" ? undefined : values.find(isError)) ?? operation(values);
  };
}

function referenced(node: Parameters<typeof targetOf>[0], scope: Scope): Reading | undefined {
  const { snapshot, origin } = scope;
  const target = targetOf(node, origin);
  if (target.kind === "name") {
    const names = snapshot.names.filter(({ name }) => sameName(name, target.name));
    const defined =
      names.find(({ sheet }) => sheet === (target.sheet ?? scope.sheet)) ?? names.find(({ sheet }) => !sheet);
    // Without names of its own, a name that refers to itself cannot loop.
    const inner = { ...scope, snapshot: { ...snapshot, names: [] }, origin: { row: 0, column: 0 } };
    return defined && plainFormula(defined.formula, inner);
  }
  if (target.kind !== "cells" || target.text.includes(":")) return undefined;
  return (cell) => {
    const { top, left } = regionAt(target.region, cell);
    return valueAt(snapshot, { sheet: target.sheet ?? scope.sheet, row: top, column: left });
  };
}

function readingOf(node: Expression, scope: Scope): Reading | undefined {
  switch (node.type) {
    case "Literal":
      return () => node.value;
    case "ReferenceIdentifier":
      return referenced(node, scope);
    case "UnaryExpression":
      return applied(`unary ${node.operator}`, node.arguments, scope);
    case "BinaryExpression":
      return applied(node.operator, node.arguments, scope);
    case "CallExpression":
      return applied(functionName(node), node.arguments, scope);
    default:
      return undefined;
  }
}

/**
 * Reads a formula that only compares single cells and constants, as most conditions do, so that drawing need not load
 * the calculation engine. Undefined for any other.
 */
export function plainFormula(formula: string, scope: Scope): Reading | undefined {
  const tree = parseFormula(formula);
  return tree && readingOf(tree, scope);
}
