import { sumBy } from "es-toolkit";
import { graphOf } from "../../analysis/graph/graph.ts";
import { type Area, areaOf, type CellAddress, cornerOf, formatCell, parseArea } from "../../formula/address.ts";
import { positionsIn, sizeOf } from "../../formula/rect.ts";
import { findCell } from "../../workbook/cells.ts";
import type { Cell, Span, Value } from "../../workbook/snapshot.ts";
import type { Frame, Trace } from "../formulas/operand.ts";
import { REFERENCE_ERROR } from "../values/coercion.ts";
import { Matrix, type Size, type Values } from "../values/matrix.ts";
import type { EnteredCell } from "./change.ts";
import { Overlay } from "./overlay.ts";
import type { Page } from "./page.ts";
import { type Judge, Pass } from "./pass.ts";
import type { Slot } from "./slot.ts";

/** Past this, a table that has results keeps them: each edit would wait for many recalculations of the model. */
const MOST_EVALUATIONS = 2_000_000;

/** The workbook with other values in a table's input cells. What they cannot reach is read as the table's cell sees it. */
class Trial extends Overlay {
  constructor(
    private readonly outer: Overlay,
    private readonly table: Frame,
    need: (slot: Slot) => boolean,
  ) {
    super(outer.snapshot, outer.baseline, need);
  }

  override matrix(trace: Trace, area: Area): Matrix {
    return this.page(area.sheet).mayHaveSlotsIn(area) ? super.matrix(trace, area) : this.outer.matrix(this.table, area);
  }

  override formula(_trace: Trace, address: CellAddress): string | undefined {
    return this.outer.formula(this.table, address);
  }

  override span(trace: Trace, address: CellAddress): Span | undefined {
    const isOwn = this.page(address.sheet).slotAt(address.row, address.column);
    return isOwn ? super.span(trace, address) : this.outer.span(this.table, address);
  }

  protected override sizesInUse(page: Page, area: Area): Size[] {
    return [...page.sizesInUse(area), ...this.outer.page(area.sheet).sizesInUse(area)];
  }

  protected override read(page: Page, trace: Trace, row: number, column: number): Value {
    if (page.slotAt(row, column)) return super.read(page, trace, row, column);
    return this.outer.value(this.table, page.sheet.name, row, column);
  }
}

/** Takes each result, and lays whatever goes wrong at the table's door. */
const reportingTo = (table: Frame): Judge => ({
  decide({ members, problem }) {
    for (const slot of members) {
      const reason = slot.attempt?.problem ?? slot.attempt?.foreign ?? problem;
      table.volatile ??= slot.attempt?.volatile;
      if (reason !== undefined) table.refuse(`is part of a data table over ${formatCell(slot)} (${reason})`);
    }
    return members.map(({ result }) => ({ result }));
  },
  spreads: () => false,
  solvesTables: false,
});

/**
 * The graph knows neither the formulas that are being written nor what computed references read, so all those count.
 * So do random numbers, which each trial draws anew.
 */
function reachedFrom(inputs: readonly Area[], outer: Overlay, written: readonly EnteredCell[]): Area[] {
  const graph = graphOf(outer.snapshot);
  const isRandom = (block: Area) => /\bRAND\w*\(/i.test(findCell(outer.snapshot, cornerOf(block))?.formula ?? "");
  const always = graph.blocks().filter((block) => block.refers.computed || isRandom(block));
  return [...always, ...graph.downstream([...inputs, ...written.map(areaOf), ...always])];
}

function formulasIn(areas: readonly Area[], outer: Overlay): CellAddress[] {
  return areas
    .flatMap((area) => [...positionsIn(area)].map((position) => ({ sheet: area.sheet, ...position })))
    .filter((address) => {
      const slot = outer.page(address.sheet).slotAt(address.row, address.column);
      const cell = findCell(outer.snapshot, address);
      return cell?.formula !== undefined && cell.mode !== "data-table" && slot?.content === slot?.before;
    });
}

/** The results of `=TABLE(row input,column input)`: the model is calculated once for each heading, or pair of them. */
export function solveTable(outer: Overlay, frame: Frame, { formula = "", span, value }: Cell): Values {
  const { sheet } = frame;
  const texts = /^=TABLE\((.*),(.*)\)$/i.exec(formula)?.slice(1) ?? [];
  const [rowInput, columnInput] = texts.map((text) => parseArea(text, sheet));
  const inputs = [rowInput, columnInput].filter((input) => input !== undefined);
  const [above, beside] = [frame.row - 1, frame.column - 1];
  if (texts.includes(REFERENCE_ERROR.error)) return REFERENCE_ERROR;
  if (above < 0 || beside < 0 || inputs.length === 0 || inputs.length < texts.filter(Boolean).length)
    return frame.refuse("is part of a data table that cannot be read");

  const size = { height: span?.rows ?? 1, width: span?.columns ?? 1 };
  const isInput = (cell: CellAddress) => inputs.some((input) => formatCell(cornerOf(input)) === formatCell(cell));
  const written = outer.slots().flatMap(({ sheet, row, column, content: cell, before }) => {
    const isFormula = cell?.formula !== undefined && cell.mode !== "data-table";
    return isFormula && cell !== before ? { sheet, row, column, cell } : [];
  });
  const reached = reachedFrom(inputs, outer, written);
  const trials = (rowInput ? size.width : 1) * (columnInput ? size.height : 1);
  if (value !== null && trials * sumBy(reached, sizeOf) > MOST_EVALUATIONS)
    return frame.refuse("is part of a data table too large to calculate");

  const formulas = formulasIn(reached, outer);
  const rewritten = written.filter((cell) => !isInput(cell));
  const entry = (input: Area | undefined, row: number, column: number): EnteredCell[] =>
    input ? [{ ...cornerOf(input), cell: { value: outer.value(frame, sheet, row, column) } }] : [];
  const targetOf = (row: number, column: number) => ({
    sheet,
    row: columnInput ? above : row,
    column: rowInput ? beside : column,
  });
  return Matrix.build(size, (down, across) => {
    const [row, column] = [frame.row + down, frame.column + across];
    const target = targetOf(row, column);
    // Reading it as it stands first calculates most of what the trial will ask for.
    outer.value(frame, sheet, target.row, target.column);
    const entries = [...entry(rowInput, above, column), ...entry(columnInput, row, beside), ...rewritten];
    if (frame.problem !== undefined) return null;
    const trial = Pass.over(
      (need) => new Trial(outer, frame, need),
      reportingTo(frame),
      (pass) => {
        pass.write(entries);
        for (const address of formulas) pass.include(address);
        const slot = pass.overlay.page(sheet).slotAt(target.row, target.column);
        return slot ? [...(slot.anchors ?? []), slot] : [];
      },
    );
    return trial.value({ moved: false, differs: false, doubt: undefined }, sheet, target.row, target.column);
  });
}
