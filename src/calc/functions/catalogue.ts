import { arityOf } from "../../formula/arity.ts";
import { parameterOf } from "../../formula/signatures.ts";
import { lifted } from "../formulas/lifting.ts";
import { type Implementation, Lambda, valuesOf } from "../formulas/operand.ts";
import { ADDRESSING } from "./addressing.ts";
import { CONDITIONAL } from "./conditional.ts";
import { converting } from "./conversions.ts";
import { GROUPBY } from "./group-by.ts";
import { LAMBDA_HELPERS } from "./lambda-helpers.ts";
import { executorOf, libraryFunction } from "./library.ts";
import { LOOKUPS } from "./lookup.ts";
import { overrides } from "./overrides.ts";
import { RESHAPING } from "./reshaping.ts";
import { SORTING } from "./sorting.ts";
import { subtotals } from "./subtotal.ts";
import { TOTALS } from "./totals.ts";

/** These need the workbook, references or an index, and read their own arguments. */
const OURS: ReadonlyMap<string, Implementation> = new Map(
  Object.entries({
    ...TOTALS,
    ...CONDITIONAL,
    ...LOOKUPS,
    ...ADDRESSING,
    ...LAMBDA_HELPERS,
    ...RESHAPING,
    ...SORTING,
    ...subtotals(findFunction),
    GROUPBY,
  }),
);

const OVERRIDES: ReadonlyMap<string, Implementation> = new Map(Object.entries(overrides(findFunction)));

/** Excel's functions that need a service, a pivot cache or the application itself, or that the library lacks. */
const LACKING = new Set(
  `CALL COPILOT CUBEKPIMEMBER CUBEMEMBER CUBEMEMBERPROPERTY CUBERANKEDMEMBER CUBESET CUBESETCOUNT CUBEVALUE DETECTLANGUAGE
  FIELDVALUE FILTERXML FORECAST.ETS FORECAST.ETS.CONFINT FORECAST.ETS.SEASONALITY FORECAST.ETS.STAT GETPIVOTDATA IMAGE IMPORTCSV
  IMPORTTEXT INFO JIS PHONETIC PIVOTBY PY REGISTER.ID RTD STOCKHISTORY TABLE TRANSLATE WEBSERVICE _FV`.split(/\s+/),
);

const VOLATILE: Readonly<Record<string, string>> = {
  RAND: "uses a random number",
  RANDARRAY: "uses a random number",
  RANDBETWEEN: "uses a random number",
  NOW: "uses the clock",
  TODAY: "uses the clock",
};

const found = new Map<string, Implementation>();

export const isExcelFunction = (name: string): boolean =>
  arityOf(name) !== undefined || LACKING.has(name) || executorOf(name) !== undefined;

/** By its name in capitals. IF and the others that choose a branch are not here: see `BRANCHING`. */
export function findFunction(name: string): Implementation | undefined {
  const known = found.get(name);
  if (known || LACKING.has(name) || !isExcelFunction(name)) return known;
  const implementation = lifted(name, OURS.get(name) ?? converting(name, OVERRIDES.get(name) ?? libraryFunction(name)));
  const reason = VOLATILE[name];
  const volatile: Implementation = (operands, frame) => {
    frame.volatile ??= reason;
    return implementation(operands, frame);
  };
  found.set(name, reason ? volatile : implementation);
  return found.get(name);
}

/** A function's bare name stands for a LAMBDA that calls it, as in BYROW(A1:C3,SUM). */
export function functionAsLambda(name: string): Lambda | undefined {
  const implementation = findFunction(name);
  if (!implementation) return undefined;
  return new Lambda(Math.max(executorOf(name)?.minParams ?? 1, 1), (operands, frame) => {
    const read = operands.map((operand, index) =>
      parameterOf(name, index) === "value" ? valuesOf(operand, frame) : operand,
    );
    return implementation(read, frame);
  });
}
