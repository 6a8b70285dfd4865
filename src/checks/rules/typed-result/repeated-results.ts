import { sum } from "es-toolkit";
import { stemsOf } from "../../../analysis/lexicon/lexicon.ts";
import { isRoundingOf } from "../../../analysis/structure/evaluate.ts";
import { namesMeasure } from "../../../analysis/structure/key-outputs.ts";
import { ACROSS, DIRECTIONS, isAmount } from "../../../analysis/structure/lines.ts";
import { cellsOf, rowsOf, type Scan } from "../../../analysis/structure/scan.ts";
import { saysTotal } from "../../../analysis/structure/sums.ts";
import { groupBy } from "../../../base/lists.ts";
import {
  type Area,
  areasOverlap,
  type CellAddress,
  cornerOf,
  formatArea,
  formatCell,
} from "../../../formula/address.ts";
import { sizeOf, WHOLE_SHEET } from "../../../formula/rect.ts";
import { isCalculated, type Series, seriesIn } from "../../evidence/series.ts";
import { evidenceIn } from "./derivations.ts";

const LARGEST_FILL = 2_000;
const LONGEST_ROLL = 15;
const MOST_CELLS_ADDED = 20_000;
/** This many digits agree with a result by no chance, whatever the two are called. */
const UNMISTAKABLE = 7;

/** The results of a workbook that a typed number may have been copied from. */
export class Results {
  /** Rows of formulas, under each word of their labels. */
  private readonly rows: ReadonlyMap<string, readonly { readonly area: Area }[]>;
  private readonly areas: readonly Area[];
  private lists: readonly Series[] | undefined;

  constructor(private readonly scan: Scan) {
    this.areas = scan.fills
      .filter(({ block, formula }) => !formula.isConstant && sizeOf(block) <= LARGEST_FILL)
      .flatMap(({ block }) => rowsOf(block));
    const filed = this.areas.flatMap((area) => stemsOf(scan.rowLabel(cornerOf(area))).map((stem) => ({ stem, area })));
    this.rows = groupBy(filed, ({ stem }) => stem);
  }

  /** A calculated cell of much the same name that has the same value. */
  repeatedBy(line: Series, follows: (cell: CellAddress) => boolean): string | undefined {
    const { values, label, last, direction } = line;
    const digits = evidenceIn(values);
    if (direction !== ACROSS || digits < (namesMeasure(label) ? 2 : 3) + Number(values.length > 1)) return undefined;
    const namesakes = stemsOf(label)
      .flatMap((stem) => this.rows.get(stem) ?? [])
      .map(({ area }) => area);
    const isUnmistakable = values.length === 1 && digits >= UNMISTAKABLE && this.areas.length <= LARGEST_FILL;
    const candidates = cellsOf(
      (isUnmistakable ? this.areas : namesakes).filter(({ sheet, top }) => sheet !== last.sheet || top !== last.row),
    );
    const sourceOf = (value: number) =>
      candidates.find((cell) => isRoundingOf(value, this.scan.number(cell) ?? Number.NaN) && !follows(cell));
    const source = sourceOf(values[0] ?? 0);
    return source && values.every(sourceOf) ? `it repeats the result in ${formatCell(source)}` : undefined;
  }

  /** A row of opening balances that repeats the closing balances of the periods before. */
  carriedBy({ cells, values, last, direction }: Series): string | undefined {
    if (direction !== ACROSS || values.length < 2 || evidenceIn(values) < 6) return undefined;
    const sourceFor = (cell: CellAddress, row: number) => ({ ...cell, row, column: cell.column - 1 });
    const carries = (row: number) =>
      cells.every(
        (cell, index) =>
          index === 0 ||
          (isCalculated(this.scan, sourceFor(cell, row)) &&
            isRoundingOf(values[index] ?? 0, this.scan.number(sourceFor(cell, row)) ?? Number.NaN)),
      );
    const row = Array.from({ length: LONGEST_ROLL }, (_, down) => last.row + down + 1).find(carries);
    return row === undefined
      ? undefined
      : `it repeats the results of the periods before, as in ${formatCell(sourceFor(last, row))}`;
  }

  /** A list, on any sheet, that adds up to the typed number. */
  summedBy({ values, area, label }: Series, follows: (cell: CellAddress) => boolean): string | undefined {
    const [typed = 0] = values;
    if (values.length > 1 || evidenceIn(values) < (saysTotal(label) ? 2 : 4)) return undefined;
    const isTelling = (list: Series) => evidenceIn(values) >= 4 || isCalculated(this.scan, list.last);
    this.lists ??= this.findLists();
    const list = this.lists
      .filter(({ values: items }) => Math.abs(sum(items) - typed) < 1 && isRoundingOf(typed, sum(items)))
      .find((each) => isTelling(each) && !areasOverlap(each.area, area) && !each.cells.some(follows));
    return list && `it is the sum of ${formatArea(list.area)}`;
  }

  private findLists(): Series[] {
    const { scan } = this;
    const amounts: CellAddress[] = [];
    for (const { name: sheet } of scan.snapshot.sheets) {
      for (const { row, column } of scan.cellsIn({ sheet, ...WHOLE_SHEET })) {
        if (amounts.length === MOST_CELLS_ADDED) break;
        if (isAmount(scan, { sheet, row, column })) amounts.push({ sheet, row, column });
      }
    }
    return DIRECTIONS.flatMap((direction) => seriesIn(scan, amounts, direction)).filter(
      ({ values }) => values.filter(Boolean).length > 2,
    );
  }
}
