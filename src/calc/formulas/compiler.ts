import type {
  BinaryExpression,
  CallExpression,
  LambdaExpression,
  LetExpression,
  ReferenceIdentifier,
  UnaryExpression,
} from "@borgar/fx";
import { type Definition, type Home, NAME_ORIGIN, type Scope } from "../../analysis/graph/scope.ts";
import { arityProblem } from "../../formula/arity.ts";
import { targetOf } from "../../formula/references.ts";
import { intersectsInside, parameterOf } from "../../formula/signatures.ts";
import { calledExpression, type Expression, functionName } from "../../formula/syntax.ts";
import { BRANCHING } from "../functions/branching.ts";
import { findFunction, functionAsLambda, isExcelFunction } from "../functions/catalogue.ts";
import { isEmptyOmitted, isToolPak } from "../functions/conversions.ts";
import { NAME_ERROR, VALUE_ERROR } from "../values/coercion.ts";
import { Matrix, type Values } from "../values/matrix.ts";
import {
  type Evaluate,
  errorIn,
  type Frame,
  firstOf,
  intersect,
  Lambda,
  type Operand,
  Reference,
  type Variables,
  valuesOf,
} from "./operand.ts";
import { operation } from "./operators.ts";
import { cellReader, joinReferences, linkReader, resolve, spillOf } from "./ranges.ts";

/** Where in a formula the compiler is. */
interface Context {
  readonly scope: Scope;
  /** The cell whose formula is being compiled. The result serves every cell of the same pattern. */
  readonly home: Home;
  readonly inName: boolean;
  /** It was saved as an ordinary formula. */
  readonly ordinary: boolean;
  /** A range is intersected here where one value is due. */
  readonly intersecting: boolean;
  /** Bound by LET and LAMBDA, in capitals. */
  readonly variables: readonly string[];
}

/** A recursion that branches would otherwise never end. */
const MOST_LAMBDA_CALLS = 10_000_000;

function compile(node: Expression | null, context: Context): Evaluate {
  if (!node) return () => null;
  switch (node.type) {
    case "Literal": {
      const { value } = node;
      return () => value;
    }
    case "ErrorLiteral": {
      const error = { error: node.value };
      return () => error;
    }
    case "ArrayExpression": {
      const items = node.elements
        .flat()
        .map((item) => (item.type === "Literal" ? item.value : { error: "value" in item ? item.value : "#N/A" }));
      const matrix = new Matrix(node.elements.length, node.elements[0]?.length ?? 0, items);
      return node.elements.every((row) => row.length === matrix.width) ? () => matrix : () => VALUE_ERROR;
    }
    case "ReferenceIdentifier":
      return compileReference(node, context);
    case "UnaryExpression":
      return compileUnary(node, context);
    case "BinaryExpression":
      return compileBinary(node, context);
    case "CallExpression":
      return compileCall(node, context);
    case "LambdaExpression":
      return compileLambda(node, context);
    case "LetExpression":
      return compileLet(node, context);
  }
}

/** For a place where values are due: references are read, and intersected if the context says so. */
export function compileValues(node: Expression | null, context: Context, last = false): Evaluate<Values> {
  if (node?.type === "BinaryExpression" && !joinsReferences(node)) return compileOperation(node, context, last);
  const isPlainReference = node?.type === "ReferenceIdentifier" && node.kind === "range";
  const region =
    isPlainReference && !context.inName && context.scope.regionOf(targetOf(node, context.home), context.home, false);
  const readCell = region && cellReader(region);
  if (readCell) return readCell;
  const evaluate = compile(node, context);
  if (context.intersecting) return (frame, variables) => valuesOf(intersect(evaluate(frame, variables), frame), frame);
  return (frame, variables) => valuesOf(evaluate(frame, variables), frame);
}

const joinsReferences = ({ operator }: BinaryExpression): boolean => ":, ".includes(operator);

function compileOperation(
  { operator, arguments: [left, right] }: BinaryExpression,
  context: Context,
  last: boolean,
): Evaluate<Values> {
  return operation(operator, compileValues(left ?? null, context), compileValues(right ?? null, context), last);
}

function compileBinary(node: BinaryExpression, context: Context): Evaluate {
  if (!joinsReferences(node)) return compileOperation(node, context, false);
  const [left, right] = [compile(node.arguments[0] ?? null, context), compile(node.arguments[1] ?? null, context)];
  return (frame, variables) => joinReferences(node.operator, left(frame, variables), right(frame, variables));
}

function compileUnary(
  { operator, arguments: nodes }: Pick<UnaryExpression, "operator" | "arguments">,
  context: Context,
): Evaluate {
  const child = nodes[0] ?? null;
  if (operator === "-") return operation("-", () => 0, compileValues(child, context));
  if (operator === "%") return operation("/", compileValues(child, context), () => 100);
  const evaluate = compile(child, context);
  if (operator === "+") return evaluate;
  if (operator === "#") return (frame, variables) => spillOf(evaluate(frame, variables), frame);
  return (frame, variables) => {
    const operand = intersect(evaluate(frame, variables), frame);
    return operand instanceof Matrix ? firstOf(operand, frame) : operand;
  };
}

function compileReference(node: Pick<ReferenceIdentifier, "value" | "kind">, context: Context): Evaluate {
  const { scope, home, inName } = context;
  const name = node.value.toUpperCase();
  if (context.variables.includes(name)) return (_frame, variables) => lookUp(name, variables);
  const location = scope.locate(targetOf(node, inName ? NAME_ORIGIN : home), home, inName);
  if (location.kind === "definition") return compileDefinition(location.definition, context);
  if (location.kind === "external") return linkReader(node.value, inName ? NAME_ORIGIN : home);
  const lambda = location.kind === "missing-name" && functionAsLambda(name);
  if (lambda) return () => lambda;
  return (frame) => resolve(location, frame);
}

/** Compiled on first use, since a LAMBDA's definition may call itself. */
function compileDefinition({ name, tree }: Definition, { scope, home }: Context): Evaluate {
  if (!tree) return (frame) => frame.refuse(`uses the name ${name}, whose definition cannot be read`);
  let evaluate: Evaluate | undefined;
  return (frame) => {
    evaluate ??= compile(tree, { scope, home, inName: true, ordinary: false, intersecting: false, variables: [] });
    return evaluate(frame, undefined);
  };
}

function compileCall(node: CallExpression, context: Context): Evaluate {
  const name = functionName(node);
  if (name === undefined) return compileApplication(compile(calledExpression(node), context), node, context);
  const isDefined =
    name.includes("!") || (!isExcelFunction(name) && context.scope.definitionOf(name, context.home.sheet));
  if (isDefined || context.variables.includes(name)) {
    return compileApplication(compileReference({ value: name, kind: "name" }, context), node, context);
  }
  const problem = arityProblem(name, node.arguments.length);
  if (problem) return (frame) => frame.refuse(problem);
  if (name === "SINGLE" || name === "ANCHORARRAY")
    return compileUnary({ ...node, operator: name === "SINGLE" ? "@" : "#" }, context);
  const parts = node.arguments.map((_, index) => compileArgument(name, node, index, context));
  const branching = BRANCHING.get(name);
  if (branching) return branching(parts);
  const implementation =
    findFunction(name) ?? ((operands: readonly Operand[], frame: Frame) => lacking(name, operands, frame));
  const evaluate: Evaluate = (frame, variables) =>
    implementation(
      parts.map((part) => part(frame, variables)),
      frame,
    );
  const keepsFirst = context.intersecting && (name === "ROW" || name === "COLUMN");
  return keepsFirst ? (frame, variables) => firstOf(evaluate(frame, variables), frame) : evaluate;
}

function compileArgument(name: string, call: CallExpression, index: number, context: Context): Evaluate {
  const child = call.arguments[index] ?? null;
  if (!child && isEmptyOmitted(name, index)) return () => undefined;
  const inner = { ...context, intersecting: intersectsInside(call, index, context.intersecting, context.ordinary) };
  if (parameterOf(name, index) !== "value") return compile(child, inner);
  const values = compileValues(child, inner);
  // This is why people write EOMONTH(+A2:A9,0).
  const isSpill = child?.type === "CallExpression" && functionName(child) === "ANCHORARRAY";
  if (!isToolPak(name) || !(isSpill || child?.type === "ReferenceIdentifier") || inner.intersecting) return values;
  const whole = compile(child, inner);
  return (frame, variables) => {
    const operand = whole(frame, variables);
    const read = valuesOf(operand, frame);
    return operand instanceof Reference && read instanceof Matrix ? VALUE_ERROR : read;
  };
}

function lacking(name: string, operands: readonly Operand[], frame: Frame): Operand {
  for (const operand of operands) valuesOf(operand, frame);
  if (isExcelFunction(name)) return frame.refuse(`uses ${name}, which Crossfoot cannot calculate`);
  frame.foreign ??= `uses ${name}, which is not one of Excel's functions`;
  return NAME_ERROR;
}

function lookUp(name: string, innermost: Variables | undefined): Operand {
  let variables = innermost;
  while (variables && variables.name !== name) variables = variables.outer;
  return variables?.operand;
}

const binding = (context: Context, names: readonly string[]): Context => ({
  ...context,
  ordinary: false,
  intersecting: false,
  variables: [...context.variables, ...names],
});

function compileLet({ declarations, body }: LetExpression, context: Context): Evaluate {
  const names = declarations.map(({ id }) => id.name.toUpperCase());
  const values = declarations.map(({ init }, index) => compile(init, binding(context, names.slice(0, index))));
  const result = compile(body, binding(context, names));
  return (frame, outer) => {
    let variables = outer;
    for (const [index, name] of names.entries())
      variables = { name, operand: values[index]?.(frame, variables), outer: variables };
    return result(frame, variables);
  };
}

function compileLambda({ params, body }: LambdaExpression, context: Context): Evaluate {
  const names = params.map(({ name }) => name.toUpperCase());
  const result = compile(body, binding(context, names));
  return (_frame, captured) =>
    new Lambda(names.length, (operands, frame) => {
      if (operands.length > names.length) return VALUE_ERROR;
      if (++frame.lambdaCalls > MOST_LAMBDA_CALLS) throw new RangeError("Too many calls");
      return result(
        frame,
        names.reduce((outer, name, index) => ({ name, operand: operands[index], outer }), captured),
      );
    });
}

function compileApplication(callee: Evaluate, node: CallExpression, context: Context): Evaluate {
  const parts = node.arguments.map((child) => child && compile(child, binding(context, [])));
  return (frame, variables) => {
    const lambda = callee(frame, variables);
    if (!(lambda instanceof Lambda)) return errorIn(lambda) ?? VALUE_ERROR;
    return lambda.call(
      parts.map((part) => part?.(frame, variables)),
      frame,
    );
  };
}
