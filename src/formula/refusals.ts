import type { CallExpression } from "@borgar/fx";
import { arityOf } from "./arity.ts";
import { parameterOf } from "./signatures.ts";
import { calledExpression, type Expression, functionName } from "./syntax.ts";

// Formulas that can be read, but that Excel refuses when typed, and removes as damage when it finds them in a file.

const LONGEST_LITERAL = 255;
const DEEPEST_NESTING = 64;
const MOST_ARGUMENTS = 255;
const LARGEST_NUMBER = 9.99999999999999e307;

const WANT_REFERENCES =
  /^((SUM|COUNT|AVERAGE|MIN|MAX)IFS?|COUNTBLANK|SUBTOTAL|RANK(\.EQ|\.AVG)?|OFFSET|ROW|COLUMN|AREAS|CELL|ISFORMULA|FORMULATEXT)$/;
const MAY_GIVE_REFERENCES = new Set(
  "ANCHORARRAY CHOOSE DROP IF IFS INDEX INDIRECT OFFSET REDUCE SINGLE SWITCH TAKE TRIMRANGE XLOOKUP".split(" "),
);
/** How many arguments come before those that go in pairs. */
const BEFORE_PAIRS: Readonly<Record<string, number>> = {
  COUNTIFS: 0,
  IFS: 0,
  AVERAGEIFS: 1,
  MAXIFS: 1,
  MINIFS: 1,
  SUMIFS: 1,
};

function childrenOf(node: Expression): (Expression | null)[] {
  if (node.type === "ArrayExpression") return node.elements.flat();
  if (node.type === "LambdaExpression") return [node.body];
  if (node.type === "LetExpression") return [...node.declarations.map(({ init }) => init), node.body];
  if (node.type === "CallExpression") return [calledExpression(node), ...node.arguments];
  return "arguments" in node ? node.arguments : [];
}

/** Each node of a formula, with the number of functions around it, its own included. */
export function* nodesOf(tree: Expression): Generator<[Expression, number]> {
  const pending: [Expression | null, number][] = [[tree, 0]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, outer] = next;
    if (!node) continue;
    const depth = outer + Number(["CallExpression", "LambdaExpression", "LetExpression"].includes(node.type));
    yield [node, depth];
    for (const child of childrenOf(node).toReversed()) pending.push([child, depth]);
  }
}

function cannotBeReference(node: Expression | null): boolean {
  if (node?.type === "BinaryExpression" || node?.type === "UnaryExpression") return !":, @#".includes(node.operator);
  if (node?.type !== "CallExpression") return node?.type === "Literal" || node?.type === "ArrayExpression";
  const name = functionName(node) ?? "";
  return arityOf(name) !== undefined && !MAY_GIVE_REFERENCES.has(name);
}

function callRefusal(call: CallExpression): string | undefined {
  const [name, count] = [functionName(call) ?? "a function", call.arguments.length];
  if (count > MOST_ARGUMENTS)
    return `gives ${name} ${count} arguments, and Excel allows ${MOST_ARGUMENTS}. Use a range`;
  if ((count - (BEFORE_PAIRS[name] ?? count)) % 2 !== 0)
    return `gives ${name} ${count} arguments, which leaves a pair incomplete. Correct the call`;
  if (!WANT_REFERENCES.test(name)) return undefined;
  const index = call.arguments.findIndex((child, at) => parameterOf(name, at) !== "value" && cannotBeReference(child));
  if (index < 0) return undefined;
  return `gives ${name} a calculated value or an array as argument ${index + 1}, where Excel takes only a range. Put those values in cells, or use SUMPRODUCT`;
}

function nodeRefusal(node: Expression, depth: number): string | undefined {
  if (depth > DEEPEST_NESTING)
    return `nests more than the ${DEEPEST_NESTING} levels of functions that Excel allows. Split it over several cells, or look the cases up in a table`;
  if (node.type === "CallExpression") return callRefusal(node);
  if (node.type === "ArrayExpression" && new Set(node.elements.map((row) => row.length)).size > 1)
    return "has an array whose rows differ in length. Give each row as many values";
  if (node.type === "ReferenceIdentifier" && /^[“”„‘’]/.test(node.value))
    return 'has curly quotes. Put text between straight ones, as in "text"';
  if (node.type !== "Literal") return undefined;
  const { value } = node;
  if (typeof value === "string" && value.length > LONGEST_LITERAL)
    return `has a text of ${value.length} characters, and Excel allows ${LONGEST_LITERAL}. Put the text in a cell, or join shorter ones with &`;
  const isTooLarge = typeof value === "number" && Math.abs(value) > LARGEST_NUMBER;
  return isTooLarge ? `has the number ${node.raw}, and Excel takes none from 1E+308 up. Use a smaller one` : undefined;
}

/** Why Excel would not take a formula whose syntax is sound, and what to do about it. */
export function refusalOf(tree: Expression): string | undefined {
  for (const [node, depth] of nodesOf(tree)) {
    const refusal = nodeRefusal(node, depth);
    if (refusal) return `The formula ${refusal}.`;
  }
  return undefined;
}
