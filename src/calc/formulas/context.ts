import type { Home, Scope } from "../../analysis/graph/scope.ts";
import type { Expression } from "../../formula/syntax.ts";
import type { Evaluate } from "./operand.ts";

/** Where in a formula the compiler is. */
export interface Context {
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

export type Compile = (node: Expression | null, context: Context) => Evaluate;
