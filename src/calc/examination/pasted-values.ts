import { digitsOf, isRoundingOf } from "../../analysis/audit/evaluate.ts";
import { isActual, isAmount } from "../../analysis/audit/items.ts";
import { ACROSS, between, type Direction, DOWN } from "../../analysis/audit/lines.ts";
import { cellsOf } from "../../analysis/audit/report.ts";
import { groupBy, splitWhere } from "../../analysis/grouping.ts";
import { namesMeasure } from "../../analysis/key-outputs.ts";
import { type Area, areaOf, type CellAddress, formatCell } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import type { Fact } from "../examiner.ts";
import { derivationsOf, evidenceIn, neighboursOf, type Operand } from "./derivations.ts";
import type { Input } from "./inputs.ts";
import { AreaSet, fact, type Report, type Subject } from "./subject.ts";
import { ASIDE, ASSUMED, stemsOf } from "./vocabulary.ts";

const MOST_LINES = 300;
const MOST_ASSUMPTIONS = 30;
const LARGEST_FILL = 2_000;
/** Figures that only a calculation produces. */
const ALWAYS_CALCULATED =
  /\b(?:[xm]?irr|x?npv|moic|dscr|roi|cagr|payback)\b|internal rate of return|present value|break-?even|(?:equity|money) multiple|(?:enterprise|equity|terminal) value|value per share|^net (?:income|profit)\b|^(?:closing|ending) (?:cash|balance)/i;
const OFTEN_CALCULATED =
  /\b(?:total|net|profit|margin|contribution|revenue|tax|interest|payment|depreciation|equity|loan|value|average|commission|fees?|costs?)\b/i;

/** Typed numbers that follow one another in a row or a column. */
interface Line {
  readonly cells: readonly CellAddress[];
  readonly last: CellAddress;
  readonly area: Area;
  readonly direction: Direction;
  readonly label: string;
}

function linesOf({ scan }: Subject, typed: readonly CellAddress[], direction: Direction): Line[] {
  return [...groupBy(typed, (cell) => `${direction.cross.index(cell)} ${cell.sheet}`).values()]
    .flatMap((group) =>
      splitWhere(
        group.toSorted((a, b) => direction.index(a) - direction.index(b)),
        (a, b) => direction.index(b) > direction.index(a) + 1,
      ),
    )
    .flatMap((cells) => {
      const [first, last] = [cells[0], cells.at(-1)];
      return first && last
        ? [{ cells, last, direction, area: between(first, last), label: direction.label(scan, first) }]
        : [];
    })
    .filter(({ cells, label }) => label !== "" && !ASIDE.test(label) && (direction === ACROSS || cells.length > 2));
}

class Search {
  /** Calculated cells by what their labels are about. */
  private readonly calculated: ReadonlyMap<string, readonly Area[]>;
  private readonly assumptions: readonly Operand[];

  constructor(
    private readonly subject: Subject,
    inputs: readonly Input[],
  ) {
    const { scan } = subject;
    const fills = scan.fills.filter(({ block, formula }) => !formula.isConstant && sizeOf(block) <= LARGEST_FILL);
    const rows = fills.flatMap(({ block }) =>
      cellsOf([{ ...block, right: block.left }]).map(({ row }) => ({ ...block, top: row, bottom: row })),
    );
    this.calculated = groupBy(
      rows,
      ({ sheet, top, left }) => stemsOf(scan.rowLabel({ sheet, row: top, column: left })).at(-1) ?? "",
    );
    const alone = inputs.filter(
      ({ cells, first }) =>
        cells.length === 1 && [-1, 1].every((by) => scan.number(ACROSS.step(first, by)) === undefined),
    );
    this.assumptions = alone.slice(0, MOST_ASSUMPTIONS).map(({ first }) => ({ at: () => first, isFixed: true }));
  }

  factFor(line: Line): Fact | undefined {
    let followers: AreaSet | undefined;
    const follows = (cell: CellAddress) => {
      followers ??= new AreaSet(this.subject.scan.graph.downstream([line.area]));
      return followers.has(cell);
    };
    return this.copied(line, follows) ?? this.derived(line, follows) ?? this.named(line);
  }

  private pasted({ cells: [first], area, last }: Line, weight: Fact["weight"], why: string): Fact {
    return fact(
      "pasted-value",
      weight,
      [area],
      `${this.subject.name(first ?? last)} is typed, and will not move with the model: ${why}.`,
    );
  }

  /** The value of a calculated cell that has much the same name. */
  private copied(line: Line, follows: (cell: CellAddress) => boolean): Fact | undefined {
    const { scan } = this.subject;
    const values = line.cells.map((cell) => scan.number(cell) ?? 0);
    const stems = stemsOf(line.label);
    const isAssumed =
      ASSUMED.test(line.label) ||
      this.subject.scan.graph
        .dependents(line.area)
        .some((area) => this.subject.copy.checkAt({ ...area, row: area.top, column: area.left }));
    if (line.direction !== ACROSS || evidenceIn(values) < (isAssumed ? Infinity : namesMeasure(line.label) ? 2 : 3))
      return undefined;
    const namesakes = cellsOf(stems.flatMap((stem) => this.calculated.get(stem) ?? []));
    const sources = values.map((value) =>
      namesakes.find(
        (cell) =>
          isRoundingOf(value, scan.number(cell) ?? Number.NaN) &&
          cell.row !== line.last.row + (cell.sheet === line.last.sheet ? 0 : Infinity) &&
          !follows(cell),
      ),
    );
    const [source] = sources;
    return source && sources.every(Boolean)
      ? this.pasted(line, "judgment", `it repeats the result in ${formatCell(source)}`)
      : undefined;
  }

  /** The product, ratio or difference of figures that stand before it. */
  private derived(line: Line, follows: (cell: CellAddress) => boolean): Fact | undefined {
    const { scan, written, fills } = this.subject;
    const { cells, last, direction, label } = line;
    const values = cells.map((cell) => scan.number(cell) ?? 0);
    const isAlone = new Set(values).size === 1;
    const isResult = (namesMeasure(label) || OFTEN_CALCULATED.test(label)) && !ASSUMED.test(label);
    if (isAlone ? !isResult : evidenceIn(values) < (isResult ? 4 : 7)) return undefined;
    const standsBefore = ({ at }: Operand) =>
      at(last).sheet !== last.sheet || at(last).row < last.row || (!isAlone && at(last).row > line.area.bottom);
    const operands = [...neighboursOf(scan, last, direction), ...this.assumptions.filter(standsBefore)];
    for (const { operands: pair, formula } of derivationsOf(scan, cells, operands)) {
      const used = pair.map(({ at }) => at(last));
      if (used.some(follows)) continue;
      const isData =
        pair.every(({ isFixed }) => !isFixed) && fills.length === 0 && used.every((cell) => written.has(cell));
      // One round figure can equal a product by chance, unless an operand has no other use.
      const isChance =
        isAlone &&
        digitsOf(values[0] ?? 0) < 5 &&
        (used.every((cell) => scan.graph.isReferenced(cell)) || fills.length === 0);
      if (isChance) continue;
      return this.pasted(line, isData ? "suspicion" : "judgment", `${formatCell(last)} is what ${formula} gives`);
    }
    return undefined;
  }

  /** A result by its name, typed among the work's formulas. */
  private named(line: Line): Fact | undefined {
    const { scan, fills } = this.subject;
    const { last, label, area } = line;
    const isSum = scan.formula(last)?.isConstant === true && /\btotal\b/i.test(label);
    if (isSum) return this.pasted(line, "judgment", "its formula holds numbers and refers to no cell");
    if (!ALWAYS_CALCULATED.test(label) || ASSUMED.test(label) || /\b(?:19|20)\d\d\b/.test(label) || sizeOf(area) > 1)
      return undefined;
    const isAlone = [-1, 1].every((by) => scan.number(ACROSS.step(last, by)) === undefined);
    if (!isAlone || scan.graph.isReferenced(last) || fills.length === 0) return undefined;
    return this.pasted(line, "judgment", "its label names a result");
  }
}

/** Typed numbers of the work that are results. The audit finds those in a row of formulas, and typed totals. */
export function pastedValueFacts(subject: Subject, inputs: readonly Input[]): Report {
  const { scan } = subject;
  const typed = [...subject.writtenCells()].filter(
    (cell) =>
      scan.typedNumber(cell) !== undefined &&
      isAmount(scan, cell) &&
      !isActual(scan, cell) &&
      !subject.snapshots.overlaps(areaOf(cell)),
  );
  if (typed.length === 0) return { facts: [], checked: [] };
  const lines = [DOWN, ACROSS].flatMap((direction) => linesOf(subject, typed, direction));
  const search = new Search(subject, inputs);
  return {
    facts: lines.slice(0, MOST_LINES).flatMap((line) => search.factFor(line) ?? []),
    checked: ["Typed numbers, for results pasted in place of formulas."],
    notChecked:
      lines.length > MOST_LINES ? [`Typed rows beyond the first ${MOST_LINES} were not compared with results.`] : [],
  };
}
