import { NAME_ORIGIN } from "../../analysis/graph/scope.ts";
import { fromPattern } from "../../formula/pattern.ts";
import { type Target, targetOf } from "../../formula/references.ts";
import { type Axis, fixedAxis } from "../../formula/region.ts";
import { type Expression, functionName, parseFormula } from "../../formula/syntax.ts";
import { isError } from "../../workbook/snapshot.ts";
import { type Frame, firstOf, type Implementation, type Operand } from "../formulas/operand.ts";
import { joinReferences, resolve, spillOf } from "../formulas/ranges.ts";
import { REFERENCE_ERROR, toLogical, toText } from "../values/coercion.ts";

// A model that is built on INDIRECT spells the same few references thousands of times, so each is read once.

const MOST_REMEMBERED = 20_000;
const trees = new Map<string, Expression | undefined>();
const targets = new WeakMap<Expression, Target>();

const withoutLeadingZeros = (address: string): string =>
  address.replace(/(?<=(?:^|:)\$?[A-Z]{0,3}\$?)0+(?=\d+(?::|$))/gi, "");

function treeOf(text: string): Expression | undefined {
  if (!trees.has(text)) {
    if (trees.size >= MOST_REMEMBERED) trees.clear();
    const address = text.lastIndexOf("!") + 1;
    const formula = text.slice(0, address) + withoutLeadingZeros(text.slice(address));
    trees.set(text, parseFormula(formula.replace(/^=?/, "=")));
  }
  return trees.get(text);
}

/** Text means the same cells wherever the formula stands. */
function pinned(target: Target): Target {
  if (target.kind !== "cells") return target;
  const fixed = ([first, last]: Axis) => fixedAxis(first.offset, last.offset);
  return { ...target, region: { rows: fixed(target.region.rows), columns: fixed(target.region.columns) } };
}

function referenceIn(node: Expression | undefined, frame: Frame, inName: boolean): Operand {
  const inner = (child: Expression | undefined) => referenceIn(child, frame, inName);
  if (node?.type === "CallExpression" && functionName(node) === "ANCHORARRAY")
    return spillOf(inner(node.arguments[0]), frame);
  if (node?.type === "BinaryExpression" && ":, ".includes(node.operator)) {
    return joinReferences(node.operator, inner(node.arguments[0]), inner(node.arguments[1]));
  }
  if (node?.type !== "ReferenceIdentifier") return REFERENCE_ERROR;
  const target = targets.get(node) ?? (inName ? targetOf(node, NAME_ORIGIN) : pinned(targetOf(node, NAME_ORIGIN)));
  targets.set(node, target);
  const location = frame.cells.scope.locate(target, frame, inName);
  if (location.kind === "definition") return referenceIn(location.definition.tree, frame, true);
  return location.kind === "missing-name" ? REFERENCE_ERROR : resolve(location, frame);
}

export const indirect: Implementation = ([given, style], frame) => {
  const value = firstOf(given, frame);
  const isA1 = style === undefined || toLogical(firstOf(style, frame));
  if (isError(value) || isError(isA1)) return isError(value) ? value : isA1;
  const text = toText(value);
  return referenceIn(treeOf(isA1 ? text : fromPattern(text.replace(/^=?/, "="), frame)), frame, false);
};
