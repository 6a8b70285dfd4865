import type { CallExpression, LambdaExpression, LetExpression } from "@borgar/fx";
import { VALUE_ERROR } from "../values/errors.ts";
import type { Compile, Context } from "./context.ts";
import { type Evaluate, errorIn, Lambda, type Operand, type Variables } from "./operand.ts";

/** A recursion that branches would otherwise never end. */
const MOST_LAMBDA_CALLS = 10_000_000;

export function lookUp(name: string, innermost: Variables | undefined): Operand {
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

export function compileLet({ declarations, body }: LetExpression, context: Context, compile: Compile): Evaluate {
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

export function compileLambda({ params, body }: LambdaExpression, context: Context, compile: Compile): Evaluate {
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

export function compileApplication(
  callee: Evaluate,
  node: CallExpression,
  context: Context,
  compile: Compile,
): Evaluate {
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
