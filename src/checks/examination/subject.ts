import { RectIndex } from "../../analysis/graph/rect-index.ts";
import { shortQuote } from "../../analysis/reading/notation.ts";
import { sensitivityTables } from "../../analysis/sensitivities.ts";
import { type Fill, type Scan, scanOf } from "../../analysis/structure/scan.ts";
import { keyOf } from "../../analysis/structure/sums.ts";
import { type Copy, copyAfter, copyOf } from "../../calc/what-if/copy.ts";
import { type Area, areaOf, type CellAddress, formatArea, formatCell } from "../../formula/address.ts";
import { findCell } from "../../workbook/cells.ts";
import { followCell, type Move, movesIn } from "../../workbook/moves.ts";
import type { Cell } from "../../workbook/snapshot.ts";
import type { ChangedWork, Fact } from "../examiner.ts";

export const LONGEST_LABEL = 60;

export class AreaSet {
  private readonly index: RectIndex<Area>;

  constructor(readonly areas: readonly Area[]) {
    this.index = new RectIndex(areas, (area) => area);
  }

  overlaps(area: Area): boolean {
    return this.index.search(area).some(({ sheet }) => sheet === area.sheet);
  }

  has(cell: CellAddress): boolean {
    return this.overlaps(areaOf(cell));
  }
}

/** What one part of the examination has to report. */
export interface Report {
  readonly facts: readonly Fact[];
  readonly checked: readonly string[];
  readonly notChecked?: readonly string[];
}

export function fact(
  rule: string,
  weight: Fact["weight"],
  areas: readonly Area[],
  message: string,
  inherited = false,
): Fact {
  return { rule, weight, cells: areas.map(formatArea), message, inherited };
}

/** The work under examination, with the workbook as it is and as it was. */
export class Subject {
  readonly copy: Copy;
  readonly earlier: Copy;
  readonly scan: Scan;
  readonly written: AreaSet;
  readonly sections: AreaSet;
  /** The sections and all that depends on what was written. */
  readonly affected: AreaSet;
  /** Sensitivity snapshots, whose results are typed by right. */
  readonly snapshots: AreaSet;
  /** The filled formulas of which the work wrote at least one cell. */
  readonly fills: readonly Fill[];
  private readonly movesBack: readonly Move[];

  constructor({ after, before, inverse, written, sections }: ChangedWork) {
    this.earlier = before ? copyOf(before) : copyAfter(after, inverse);
    this.copy = copyOf(after);
    this.scan = scanOf(this.copy.snapshot);
    this.written = new AreaSet(written);
    this.sections = new AreaSet(sections);
    this.affected = new AreaSet([...written, ...sections, ...this.copy.graph.downstream(written)]);
    this.snapshots = new AreaSet(sensitivityTables(after).map(({ area }) => area));
    this.fills = this.scan.fills.filter(({ block, formula }) => !formula.isConstant && this.written.overlaps(block));
    this.movesBack = movesIn(inverse);
  }

  get hasMoves(): boolean {
    return this.movesBack.length > 0;
  }

  /** Where the cell stood before the work, unless its row, column or sheet is new. */
  origin(cell: CellAddress): CellAddress | undefined {
    const origin = followCell(cell, this.movesBack);
    return this.earlier.snapshot.sheets.some(({ name }) => name === origin?.sheet) ? origin : undefined;
  }

  earlierCell(cell: CellAddress): Cell | undefined {
    const origin = this.origin(cell);
    return origin && findCell(this.earlier.snapshot, origin);
  }

  /** Every cell that the work wrote, once. */
  writtenCells(): CellAddress[] {
    const cells = this.written.areas.flatMap((area) =>
      Array.from(this.scan.cellsIn(area), ({ row, column }) => ({ sheet: area.sheet, row, column })),
    );
    return [...new Map(cells.map((cell) => [keyOf(cell), cell])).values()];
  }

  /** As in `"Tax rate" (Inputs!B7)`. */
  name(cell: CellAddress): string {
    const label = this.scan.rowLabel(cell) || this.scan.columnLabel(cell);
    return label ? `${shortQuote(label, LONGEST_LABEL)} (${formatCell(cell)})` : formatCell(cell);
  }
}
