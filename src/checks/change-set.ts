import { once } from "es-toolkit";
import { whatIfResults } from "../analysis/saved/cases.ts";
import { AreaSet, type Fill, type Scan, scanOf } from "../analysis/structure/scan.ts";
import { someOf } from "../base/wording.ts";
import { type Copy, copyAfter, copyOf } from "../calc/what-if/copy.ts";
import type { CellAddress } from "../formula/address.ts";
import { CellSet } from "../formula/cell-set.ts";
import { WHOLE_SHEET } from "../formula/rect.ts";
import { findCell } from "../workbook/cells.ts";
import { followArea, followCell, type Move, movesIn } from "../workbook/moves.ts";
import type { Cell } from "../workbook/snapshot.ts";
import type { ChangedWork, Documents } from "./examiner.ts";
import { Request } from "./request/request.ts";
import { named } from "./rule.ts";

const MOST_NAMED = 6;

/** The change under verification, with the workbook as it is and as it was. */
export class ChangeSet {
  readonly copy: Copy;
  readonly earlier: Copy;
  readonly scan: Scan;
  readonly written: AreaSet;
  readonly sections: AreaSet;
  /** The sections and all that depends on what was written. */
  readonly affected: AreaSet;
  /** Tables of sensitivities and cases, whose results are typed by right. */
  readonly sensitivities: AreaSet;
  /** The filled formulas of which the work wrote at least one cell. */
  readonly fills: readonly Fill[];
  readonly mismatches: readonly string[];
  readonly request: Request | undefined;
  readonly documents: Documents | undefined;
  private readonly movesBack: readonly Move[];

  constructor({ after, before, inverse, written, sections, mismatches = [], asked, documents }: ChangedWork) {
    const sheets = after.sheets.map(({ name }) => name);
    this.request = asked && new Request(asked, sheets);
    this.documents = documents;
    this.mismatches = mismatches;
    this.earlier = before ? copyOf(before) : copyAfter(after, inverse);
    this.copy = copyOf(after);
    this.scan = scanOf(this.copy.snapshot);
    this.written = new AreaSet(written);
    this.sections = new AreaSet(sections);
    this.affected = new AreaSet([...written, ...sections, ...this.copy.graph.downstream(written)]);
    this.sensitivities = new AreaSet(whatIfResults(after));
    this.fills = this.scan.fills.filter(({ block, formula }) => !formula.isConstant && this.written.overlaps(block));
    this.movesBack = movesIn(inverse);
  }

  get earlierScan(): Scan {
    return scanOf(this.earlier.snapshot);
  }

  get hasMoves(): boolean {
    return this.movesBack.length > 0;
  }

  /** Where the cell stood before the work, unless its row, column or sheet is new. */
  origin(cell: CellAddress): CellAddress | undefined {
    const origin = followCell(cell, this.movesBack);
    return this.earlier.snapshot.sheets.some(({ name }) => name === origin?.sheet) ? origin : undefined;
  }

  isNewSheet(sheet: string): boolean {
    const old = followArea({ sheet, ...WHOLE_SHEET }, this.movesBack);
    return !this.earlier.snapshot.sheets.some(({ name }) => name === old?.sheet);
  }

  earlierCell(cell: CellAddress): Cell | undefined {
    const origin = this.origin(cell);
    return origin && findCell(this.earlier.snapshot, origin);
  }

  /** Every cell that the work wrote, once. */
  readonly writtenCells = once((): readonly CellAddress[] => {
    const seen = new CellSet();
    return this.written.areas.flatMap((area) => this.scan.addressesIn(area, (cell) => seen.add(cell)));
  });

  name(cell: CellAddress): string {
    return named(this.scan, cell);
  }

  names(items: readonly { readonly first: CellAddress }[], most = MOST_NAMED): string {
    const names = items.map(({ first }) => this.name(first));
    return someOf(names, most);
  }
}
