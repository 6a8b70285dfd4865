import { range } from "es-toolkit";
import { isAside, profitRank } from "../../../analysis/lexicon/lexicon.ts";
import { digitsOf, feedsBack, isRoundingOf } from "../../../analysis/structure/evaluate.ts";
import { ACROSS, DOWN, isAmount } from "../../../analysis/structure/lines.ts";
import { AreaSet, cached, cellsOf, type Scan } from "../../../analysis/structure/scan.ts";
import { linkAt } from "../../../analysis/structure/sums.ts";
import { groupBy } from "../../../base/lists.ts";
import { areaOf, type CellAddress, formatPosition } from "../../../formula/address.ts";
import { sizeOf } from "../../../formula/rect.ts";
import { closeValue } from "../../../workbook/snapshot.ts";
import {
  type Assumption,
  assumptionsOf,
  copiesOf,
  isRead,
  mayReadAnything,
  sharesWord,
  TELLING_DIGITS,
} from "../../evidence/assumptions.ts";
import { isForecast, isHistory } from "../../evidence/history.ts";
import { isCalculated, isControl, isDataSheet, standsAmongFormulas } from "../../evidence/series.ts";
import { type Fault, filledFrom, named } from "../../rule.ts";
import { derivationsOf, evidenceIn, neighboursOf, type Operand } from "./derivations.ts";

const LINES_TRIED = 5;
const MOST_OPERANDS = 24;
/** Nobody types so many, so they were pasted. */
const PASTED_DIGITS = 10;
/** Between the figures of a row, so many agree with a formula by no chance. */
const ROW_DIGITS = 8;
/** A sheet with more typed rows that formulas read is one of inputs. */
const MOST_ROWS = 30;

const fault = ({ area }: Assumption, why: string): Fault => ({
  severity: "warning",
  areas: [area],
  message: `This is typed, and will not move with the model: ${why}.`,
});

const givenBy = (input: Assumption, formula: string, more = ""): Fault => ({
  ...fault(input, `it is what ${formula} gives${more}`),
  fix: filledFrom(formula, input.first),
});

/** The single figures of each sheet, typed or calculated, and those that its rows end with. */
const scalarsOf = cached((scan: Scan) => {
  const typed = assumptionsOf(scan).flatMap(({ first, area }) => (sizeOf(area) === 1 ? first : []));
  const results = scan.fills.flatMap(({ block, first }) =>
    block.top === block.bottom ? { ...first, column: block.right } : [],
  );
  return groupBy(
    [...typed, ...results].filter((cell) => scan.number(cell)),
    ({ sheet }) => sheet,
  );
});

const scalarsNear = (scan: Scan, cell: CellAddress, count: number): CellAddress[] =>
  (scalarsOf(scan).get(cell.sheet) ?? [])
    .filter(({ row, column }) => row !== cell.row || column !== cell.column)
    .sort((a, b) => Math.abs(a.row - cell.row) - Math.abs(b.row - cell.row))
    .slice(0, count);

/** A figure of a list that two of those above it give, to too many digits for chance. */
function workedOut(scan: Scan, input: Assumption): Fault | undefined {
  const { first, value } = input;
  const digits = digitsOf(value);
  if (digits < 2) return undefined;
  const operands = neighboursOf(scan, first, ACROSS).slice(0, LINES_TRIED);
  for (const { operands: pair, formula, isAdditive, isExact } of derivationsOf(scan, [first], operands)) {
    const used = pair.map(({ at }) => at(first));
    // A round figure needs more: formulas read it, and not one of those that it comes from.
    const isBypass = scan.graph.isReferenced(first) && used.some((cell) => !scan.graph.isReferenced(cell));
    const isTelling =
      digits >= TELLING_DIGITS ||
      (isExact && (digits === TELLING_DIGITS - 1 || (isBypass && (digits > 2 || !isAdditive))));
    const isReported = isAdditive && isDataSheet(scan, first.sheet);
    if (!isTelling || isReported || feedsBack(scan, used.map(areaOf), first)) continue;
    return givenBy(input, formula);
  }
  return undefined;
}

/** A figure of its name that nothing reads gives it, with one other: a multiple, say, and the profit that it is of. */
function fromNamesake(scan: Scan, input: Assumption): Fault | undefined {
  const { first, value } = input;
  if (digitsOf(value) < 3 || input.shape !== "lone") return undefined;
  const scalars = scalarsNear(scan, first, 2 * MOST_OPERANDS);
  const idle = scalars.filter((cell) => !scan.graph.isReferenced(cell) && sharesWord(scan, input, cell));
  if (idle.length === 0) return undefined;
  for (const source of idle) {
    const other = scalars.find((cell) => {
      const factor = scan.number(cell) ?? 0;
      return cell !== source && !closeValue(factor, 1) && closeValue(factor * (scan.number(source) ?? 0), value);
    });
    if (other && scan.number(source) !== 1 && !feedsBack(scan, [source, other].map(areaOf), first))
      return givenBy(
        input,
        `=${formatPosition(other)}*${formatPosition(source)}`,
        `, and nothing reads ${named(scan, source)}`,
      );
  }
  return undefined;
}

/** With so many digits, two figures from anywhere on its sheet give it by no chance. */
function fromAfar(scan: Scan, input: Assumption): Fault | undefined {
  const { first, value } = input;
  if (digitsOf(value) <= TELLING_DIGITS || input.shape !== "lone" || isDataSheet(scan, first.sheet)) return undefined;
  const operands = scalarsNear(scan, first, 2 * MOST_OPERANDS).map((cell) => ({ at: () => cell, isFixed: true }));
  for (const { operands: pair, formula } of derivationsOf(scan, [first], operands)) {
    const used = pair.map(({ at }) => at(first));
    const isBypass = used.some((cell) => !scan.graph.isReferenced(cell));
    if (isBypass && !feedsBack(scan, used.map(areaOf), first)) return givenBy(input, formula);
  }
  return undefined;
}

/** The model works the same figure out elsewhere. The fewer its digits, the more else it takes to show that. */
function repeated(scan: Scan, input: Assumption): Fault | undefined {
  const { first, area, value } = input;
  // A fraction such as =1/6 has many digits, and none of them tells anything.
  if (scan.formula(first) && !Number.isInteger(value * 100)) return undefined;
  const cells = cellsOf([area]);
  const digits = evidenceIn(cells.map((cell) => scan.number(cell) ?? 0));
  const goesAlong = (source: CellAddress) =>
    cells.every((cell) =>
      isRoundingOf(
        Math.abs(scan.number(cell) ?? 0),
        Math.abs(scan.number(ACROSS.step(source, cell.column - area.right)) ?? 0),
      ),
    );
  const isTelling = (source: CellAddress) => {
    if (input.shape === "series") return digits >= ROW_DIGITS && goesAlong(source);
    // A link only shows another input, and two inputs may well agree.
    const origin = linkAt(scan, source)?.cell;
    if (origin && !isCalculated(scan, origin) && digits < TELLING_DIGITS) return false;
    const signs = [sharesWord(scan, input, source), !scan.graph.isReferenced(source)].filter(Boolean).length;
    const isExact = closeValue(Math.abs(value), Math.abs(scan.number(source) ?? 0));
    return digits + Number(isExact) + 2 * signs > TELLING_DIGITS + 1 && (signs > 0 || !isDataSheet(scan, first.sheet));
  };
  const sources = copiesOf(scan, input).filter(
    (source) =>
      isCalculated(scan, source) &&
      isTelling(source) &&
      !feedsBack(scan, [areaOf(source)], { ...first, column: area.right }),
  );
  const followers = new AreaSet(sources.length > 0 ? scan.graph.downstream([area]) : []);
  const source = sources.find((cell) => !followers.has(cell));
  return source && fault(input, `it repeats the result in ${named(scan, source)}`);
}

function pasted(scan: Scan, input: Assumption): Fault | undefined {
  const { first, value } = input;
  const isPasted = digitsOf(value) >= PASTED_DIGITS && !scan.formula(first) && standsAmongFormulas(scan, first);
  return isPasted && !isDataSheet(scan, first.sheet)
    ? fault(input, "it stands among formulas, with all the digits of a result that was pasted")
    : undefined;
}

/** A forecast row that the rows and inputs near it give in every period. */
function workedRow(scan: Scan, input: Assumption): Fault | undefined {
  const cells = cellsOf([input.area]);
  const last = cells.at(-1) ?? input.first;
  if (evidenceIn(cells.map((cell) => scan.number(cell) ?? 0)) < ROW_DIGITS) return undefined;
  const below = range(1, 2 * LINES_TRIED)
    .map((by): Operand => ({ at: (cell) => DOWN.step(cell, by), isFixed: false }))
    .filter(({ at }) => isAmount(scan, at(last)));
  const rates = assumptionsOf(scan).filter(({ shape, value }) => shape === "lone" && Math.abs(value) < 1);
  const operands = [
    ...neighboursOf(scan, last, ACROSS),
    ...below,
    ...rates.slice(0, MOST_OPERANDS).map(({ first }) => ({ at: () => first, isFixed: true })),
  ];
  for (const { operands: pair, formula, isAdditive } of derivationsOf(scan, cells, operands)) {
    const used = pair.map(({ at }) => at(last));
    // Typed rows that add up are a statement that was copied in, which `pasted-total` judges.
    const isStatement = isAdditive && used.every((cell) => !isCalculated(scan, cell));
    if (!isStatement && !feedsBack(scan, used.map(areaOf), last))
      return fault(input, `its last period is what ${formula} gives, and so are the others`);
  }
  return undefined;
}

/** A profit that is typed for the periods in which the lines above it are forecast. */
function typedProfit(scan: Scan, input: Assumption): Fault | undefined {
  const last = { ...input.first, column: input.area.right };
  const above = range(1, LINES_TRIED + 1).map((by) => DOWN.step(last, -by));
  const source = above.find((cell) => isCalculated(scan, cell) && isAmount(scan, cell));
  return source && profitRank(input.label) > 0
    ? fault(input, `it is a forecast profit that does not follow ${named(scan, source)}`)
    : undefined;
}

/** The periods of a row that come after its history. */
function forecastOf(scan: Scan, row: Assumption): Assumption | undefined {
  const cells = cellsOf([row.area]);
  const [first, second] = cells.slice(cells.findLastIndex((cell) => isHistory(scan, cell)) + 1);
  return first && second && isForecast(scan, second)
    ? { ...row, first, area: { ...row.area, left: first.column } }
    : undefined;
}

/**
 * The typed figures of a model that are results of its own.
 *
 *     Price        5.7
 *     Shares       1,300
 *     Market cap   7,410    found. A round 7,400 is left.
 */
export function retypedResults(scan: Scan, isReported: (cell: CellAddress) => boolean): Fault[] {
  const inputs = assumptionsOf(scan).filter(
    ({ label, value, first }) => value !== 0 && !isAside(label) && !isReported(first),
  );

  const ofResult = mayReadAnything(scan) ? () => undefined : (input: Assumption) => repeated(scan, input);
  const ofFigure = (input: Assumption) =>
    (input.shape === "lone" ? workedOut(scan, input) : undefined) ??
    (isRead(scan, input) && !isControl(scan, input.first)
      ? (ofResult(input) ?? fromNamesake(scan, input) ?? fromAfar(scan, input) ?? pasted(scan, input))
      : undefined);
  const rows = inputs.filter(
    (input) => input.shape === "series" && !isDataSheet(scan, input.first.sheet) && isRead(scan, input),
  );
  return [
    ...inputs
      .filter(({ area, shape, first }) => sizeOf(area) === 1 && (shape !== "entry" || isForecast(scan, first)))
      .flatMap((input) => ofFigure(input) ?? []),
    ...[...groupBy(rows, ({ first }) => first.sheet).values()]
      .flatMap((some) => (some.length > MOST_ROWS ? [] : some))
      .flatMap((row) => forecastOf(scan, row) ?? [])
      .flatMap((row) => ofResult(row) ?? workedRow(scan, row) ?? typedProfit(scan, row) ?? []),
  ];
}
