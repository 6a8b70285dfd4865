import { type Area, areaOf, areasOverlap, type CellAddress, cornerOf } from "../../formula/address.ts";
import { positionsIn } from "../../formula/rect.ts";
import { type Snapshot, sameValue, type Value } from "../../workbook/snapshot.ts";
import { says } from "../lexicon/lexicon.ts";
import { areasAt, scalarOf } from "./evaluate.ts";
import { cached, type Fill, type Scan, scanOf } from "./scan.ts";
import { keyOf } from "./sums.ts";
import {
  addendsOf,
  childrenOf,
  isCall,
  isOneCell,
  numberIn,
  partsOf,
  type Reference,
  referencesIn,
  type Term,
} from "./term.ts";

/** A cell in which the workbook tests itself. */
export interface Check {
  readonly cell: CellAddress;
  readonly label: string;
  /**
   * - `identity`: two things must agree, so a failure is a fault in the model.
   * - `limit`: a figure must stay on one side of another, so a failure may be true news.
   * - `master`: sums up other checks.
   */
  readonly kind: "identity" | "limit" | "master";
  /** The value that it shows when all is well. */
  readonly passValue: number | string | boolean;
  /** How far a number may be from `passValue`. */
  readonly tolerance: number;
  /** Undefined if the cell has no result. */
  readonly passing: boolean | undefined;
  /** Its label, such as "Equity check", may also name an amount. */
  readonly isAmbiguous?: true;
}

type Test = Pick<Check, "kind" | "passValue" | "isAmbiguous">;

/** Half a unit in the third decimal: beyond floating point and iteration, and below any real imbalance. */
const TOLERANCE = 0.0005;

export const saysCheck = (label: string): boolean =>
  says("check", label) && !says("cheque", label) && !says("mayBeCheque", label);

export function passes(check: Pick<Check, "passValue" | "tolerance">, value: Value): boolean {
  const { passValue, tolerance } = check;
  if (typeof value === "number" && typeof passValue === "number") return Math.abs(value - passValue) <= tolerance;
  return sameValue(value, passValue);
}

/** Without the ROUND or ABS that a comparison is dressed in. */
export function unwrapped(term: Term): Term {
  const inner = isCall(term, "ROUND", "ABS") ? term.operands[0] : undefined;
  return inner ? unwrapped(inner) : term;
}

export function isDifference(term: Term | undefined): boolean {
  const inner = term && unwrapped(term);
  return inner?.kind === "sum" && inner.addends.length > 1 && inner.addends.some(({ sign }) => sign < 0);
}

/** How far figures are from zero, either way: ABS, or the largest or the total of several such. */
function isMagnitude(term: Term | undefined): boolean {
  if (term?.kind === "sum") return term.addends.every((addend) => addend.sign > 0 && isMagnitude(addend.term));
  if (!isCall(term, "MAX", "SUMPRODUCT")) return isCall(term, "ABS", "SUMSQ");
  const isLeastNegated = (operand: Term) => addendsOf(operand).every((one) => one.sign < 0 && isCall(one.term, "MIN"));
  return term.operands.every(isMagnitude) || term.operands.some(isLeastNegated);
}

export function conditionTest(term: Term | undefined): Test | undefined {
  if (term && isDifference(term)) return { kind: "identity", passValue: false };
  if (isCall(term, "=", "<>")) return { kind: "identity", passValue: term.name === "=" };
  if (isCall(term, "AND", "OR")) {
    const tests = term.operands.map(conditionTest);
    const isIdentity = tests.every((test) => test?.kind === "identity");
    return { kind: isIdentity ? "identity" : "limit", passValue: tests[0]?.passValue ?? term.name === "AND" };
  }
  if (!isCall(term, "<", "<=", ">", ">=")) return undefined;
  return isMagnitude(term.operands[0])
    ? { kind: "identity", passValue: term.name.startsWith("<") }
    : { kind: "limit", passValue: true };
}

/** A bare inequality does not say which side is the good one, so only words or an identity can make a test of it. */
function testOf(term: Term, labelled: boolean): Test | undefined {
  const [first, ...others] = term.kind === "call" ? term.operands : [];
  if (isCall(term, "IFERROR") && first) return testOf(first, labelled);
  const condition = conditionTest(isCall(term, "IF") ? first : term);
  if (!isCall(term, "IF")) {
    if (labelled && isDifference(term)) return { kind: "identity", passValue: 0 };
    return labelled && condition?.kind === "identity" ? condition : undefined;
  }
  const shown = others.map((branch) => (branch.kind === "literal" ? branch.value : undefined));
  const good = shown.find((value) => typeof value === "string" && says("pass", value));
  const warns = shown.some((value) => typeof value === "string" && says("fail", value));
  const isIdentity = condition?.kind === "identity";
  // "Fail" may be a grade, but "ERROR" speaks of the workbook.
  const saysError = shown.some((value) => typeof value === "string" && says("error", value));
  if (good !== undefined && (labelled || (warns && (isIdentity || saysError) && comparesCells(first)))) {
    return { kind: isIdentity ? "identity" : "limit", passValue: good };
  }
  const passValue = shown[condition?.passValue ? 0 : 1];
  return labelled && isIdentity && passValue !== undefined ? { kind: "identity", passValue } : undefined;
}

/** Unlike `B2=""` or `B2="Paid"`, which sort records. */
const comparesCells = (term: Term | undefined): boolean =>
  term?.kind === "call" &&
  term.operands.every((operand) => operand.kind !== "literal" || numberIn(operand) !== undefined);

/** A total, AND or MAX over checks that all show the same when they pass. */
function masterTest(scan: Scan, { first, formula }: Fill, found: ReadonlyMap<string, Check>): Test | undefined {
  const read: Check[] = [];
  for (const area of areasAt(formula.references, first)) {
    for (const { row, column, cell } of scan.cellsIn(area)) {
      const check = found.get(keyOf({ sheet: area.sheet, row, column }));
      if (check) read.push(check);
      else if (cell.formula !== undefined) return undefined;
    }
  }
  const { term } = formula;
  const [sample] = read;
  if (!sample) return undefined;
  const own = testOf(term, true);
  const isGathered =
    term.kind === "reference" || isCall(term, "AND", "MAX", "MIN") || (term.kind === "sum" && sample.passValue === 0);
  const passValue = own?.passValue ?? (isGathered ? (isCall(term, "AND") ? true : sample.passValue) : undefined);
  return passValue === undefined ? undefined : { kind: "master", passValue };
}

/** The workbook's own check cells, known by their labels and formulas. Master checks come after what they sum up. */
export const checksOf = cached((snapshot: Snapshot): readonly Check[] => findChecks(scanOf(snapshot)));

/**
 * Where the words could mean either, use decides: nothing but other checks reads a check.
 *
 *     Equity check   =B5-B6       a check if it ends here
 *     Multiple       =B9/B7       an amount, since this reads it
 */
function namesCheck(scan: Scan, { block }: Fill, label: string): boolean {
  if (!says("check", label) || says("cheque", label)) return false;
  const isCheckRow = (reader: Area) => says("check", `${reader.sheet} ${scan.rowLabel(cornerOf(reader))}`);
  return !says("mayBeCheque", label) || scan.graph.dependents(block).every(isCheckRow);
}

/** Shows one of two words as two figures agree or not, to within a rounding: a check in any language. */
function testsAgreement({ block, formula: { term } }: Fill): boolean {
  const [condition, ...shown] = isCall(term, "IF") ? term.operands : [];
  const [gap, tolerance] = isCall(condition, "=", "<>", "<", "<=", ">", ">=") ? condition.operands : [];
  const isWord = (branch: Term) => branch.kind === "literal" && typeof branch.value === "string" && branch.value !== "";
  const isRounding = isCall(gap, "ABS", "ROUND") && isDifference(gap) && (numberIn(tolerance) ?? 1) < 0.02;
  return isRounding && block.top === block.bottom && shown.length === 2 && shown.every(isWord);
}

/** The ranges of which every cell is small if the magnitude is. ABS(SUM(B2:B9)) bounds their total, and none of them. */
function boundedBy(term: Term): Reference[] {
  if (isCall(term, "ABS", "SUMSQ", "MIN")) return term.operands.filter((operand) => operand.kind === "reference");
  return childrenOf(term).flatMap(boundedBy);
}

/**
 * The differences that a check holds to zero together, whatever their labels say, and how near they must come.
 *
 *     Assets less claims     =B5-B6
 *     Cash less its ledger   =B9-B8
 *     All checks             =IF(SUMPRODUCT(ABS(B10:B11))<0.5,"OK","ERROR")
 */
function heldToZero(scan: Scan, { first, formula }: Fill): { cells: CellAddress[]; within: number } | undefined {
  const test = formula.calls.find((call) => isCall(call, "<", "<=", ">", ">=") && isMagnitude(call.operands[0]));
  const [magnitude, limit] = test?.operands ?? [];
  const within = scalarOf(scan, limit, first);
  // Where it takes one thing from another, it holds that gap to zero, and not the cells on either side.
  if (!magnitude || typeof within !== "number" || partsOf(magnitude).some(isDifference)) return undefined;
  const ranges = boundedBy(magnitude).filter((reference) => !isOneCell(reference));
  const cells = areasAt(ranges, first).flatMap((area) => scan.addressesIn(area, (_, cell) => cell.formula));
  return cells.every((cell) => isDifference(scan.formula(cell)?.term)) ? { cells, within } : undefined;
}

/** A number that formulas read only as how near to zero a difference must come, as B9 is in `=ABS(B5-B6)<B9`. */
export function isTolerance(scan: Scan, cell: CellAddress): boolean {
  const readers = scan.graph.dependents(areaOf(cell)).map(cornerOf);
  const isLimitIn = (reader: CellAddress) =>
    scan.formula(reader)?.calls.some((call) => {
      const [gap, limit] = isCall(call, "<", "<=", ">", ">=") ? call.operands : [];
      const areas = limit && isMagnitude(gap) ? areasAt(referencesIn(limit), reader) : [];
      return areas.some((area) => areasOverlap(area, areaOf(cell)));
    });
  return readers.length > 0 && readers.every(isLimitIn);
}

function findChecks(scan: Scan): Check[] {
  const found = new Map<string, Check>();
  const { iterate, maxChange } = scan.snapshot.calculation;
  const least = iterate ? Math.max(TOLERANCE, 10 * maxChange) : TOLERANCE;
  const recordCell = (cell: CellAddress, label: string, test: Test, tolerance = least) => {
    const value = scan.cell(cell)?.value ?? null;
    // A check that shows nothing in this period is not in use there.
    if (value === "" && test.passValue !== "") return;
    const passing = value === null ? undefined : passes({ ...test, tolerance }, value);
    found.set(keyOf(cell), { cell, label, ...test, tolerance, passing });
  };
  const record = ({ block }: Fill, label: string, test: Test) => {
    for (const position of positionsIn(block)) recordCell({ sheet: block.sheet, ...position }, label, test);
  };
  const candidates = scan.fills.flatMap((fill) => {
    const label = scan.rowLabel(fill.first);
    const heading = [label, scan.columnLabel(fill.first)].find((text) => namesCheck(scan, fill, text));
    const onCheckSheet = saysCheck(fill.first.sheet) && fill.formula.term.kind === "call";
    const test = testOf(fill.formula.term, heading !== undefined || onCheckSheet || testsAgreement(fill));
    const isAmbiguous = heading !== undefined && says("mayBeCheque", heading) && test?.passValue === 0;
    if (test) record(fill, heading ?? label, isAmbiguous ? { ...test, isAmbiguous } : test);
    return heading !== undefined || onCheckSheet || test ? [{ fill, label: heading ?? label }] : [];
  });
  for (const { fill } of candidates) {
    const held = found.has(keyOf(fill.first)) ? heldToZero(scan, fill) : undefined;
    for (const cell of held?.cells ?? [])
      recordCell(cell, scan.rowLabel(cell), { kind: "identity", passValue: 0 }, Math.max(least, held?.within ?? 0));
  }
  // Twice, since a master check often stands above the section checks that it gathers.
  for (const { fill, label } of [...candidates, ...candidates]) {
    const test = masterTest(scan, fill, found);
    if (test) record(fill, label, test);
  }
  return [...found.values()].sort((a, b) => Number(a.kind === "master") - Number(b.kind === "master"));
}
