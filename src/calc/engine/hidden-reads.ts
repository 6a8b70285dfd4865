import { graphOf } from "../../analysis/graph/graph.ts";
import { RectIndex } from "../../analysis/graph/rect-index.ts";
import { type Area, areaOf, type CellAddress } from "../../formula/address.ts";
import { cellsIn } from "../../workbook/cells.ts";
import type { Snapshot, Value } from "../../workbook/snapshot.ts";
import { Frame, type Trace } from "../formulas/operand.ts";
import type { Matrix } from "../values/matrix.ts";
import { type Baseline, Overlay } from "./overlay.ts";
import { evaluateAlone } from "./saved-results.ts";

interface Read {
  readonly area: Area;
  readonly reader: CellAddress;
}

class Recorder extends Overlay {
  areas: Area[] = [];

  override value(trace: Trace, sheet: string, row: number, column: number): Value {
    this.areas.push(areaOf({ sheet, row, column }));
    return super.value(trace, sheet, row, column);
  }

  override matrix(trace: Trace, area: Area): Matrix {
    this.areas.push(area);
    return super.matrix(trace, area);
  }

  override formula(trace: Trace, address: CellAddress): string | undefined {
    this.areas.push(areaOf(address));
    return super.formula(trace, address);
  }
}

/** What OFFSET, INDIRECT and the like read at present, which the graph cannot know. */
export class HiddenReads {
  private readonly bySheet: ReadonlyMap<string, RectIndex<Read>>;

  constructor(snapshot: Snapshot, baseline: Baseline) {
    const recorder = new Recorder(snapshot, baseline);
    const reads = new Map<string, Read[]>(snapshot.sheets.map(({ name }) => [name, []]));
    for (const block of graphOf(snapshot).computedBlocks()) {
      for (const { row, column, cell } of cellsIn(recorder.page(block.sheet).sheet, block)) {
        const reader = { sheet: block.sheet, row, column };
        recorder.areas = [];
        evaluateAlone(cell, new Frame(recorder, block.sheet, row, column));
        for (const area of recorder.areas) reads.get(area.sheet)?.push({ area, reader });
      }
    }
    this.bySheet = new Map([...reads].map(([sheet, items]) => [sheet, new RectIndex(items, ({ area }) => area)]));
  }

  readersOf(area: Area): CellAddress[] {
    const reads = this.bySheet.get(area.sheet)?.search(area) ?? [];
    return reads.map(({ reader }) => reader);
  }
}
