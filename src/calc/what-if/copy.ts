import { sumBy } from "es-toolkit";
import { type Graph, graphOf } from "../../analysis/graph/graph.ts";
import { type Assertion, assertionsOf } from "../../analysis/saved/assertions.ts";
import type { Assignment } from "../../analysis/saved/sensitivities.ts";
import { type Check, checksOf } from "../../analysis/structure/checks.ts";
import { cellsOf } from "../../analysis/structure/scan.ts";
import { keyOf } from "../../analysis/structure/sums.ts";
import { type Area, type CellAddress, cornerOf } from "../../formula/address.ts";
import { BROKEN } from "../../formula/follow.ts";
import { LAST_COLUMN, LAST_ROW, sizeOf } from "../../formula/rect.ts";
import { usedRect } from "../../workbook/cells.ts";
import { type Edit, setCellsOf } from "../../workbook/edit.ts";
import { modelNames } from "../../workbook/parts/anchors.ts";
import { sameData } from "../../workbook/same-data.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { Calculator } from "../calculator.ts";
import { calculateMissing } from "../recalculate.ts";
import type { Scenario } from "../scenario.ts";
import type { Prediction } from "./questions.ts";
import { brokenValidation } from "./validation.ts";

/** What a trial costs before it evaluates anything, in evaluations. */
export const OVERHEAD = 20;
/** A formula in a loop is evaluated about this often. */
const ROUNDS = 15;

/** Work counted in cell evaluations, so that the same workbook always gets the same checks. */
export class Budget {
  private spent = 0;

  constructor(readonly limit: number) {}

  get used(): number {
    return this.spent;
  }

  /** False, and nothing spent, if too little is left. */
  spend(cost: number): boolean {
    if (this.spent + cost > this.limit) return false;
    this.spent += cost;
    return true;
  }
}

export function predictionOf(scenario: Scenario, cell: CellAddress): Prediction {
  const value = scenario.value(cell);
  return value === undefined ? { reason: scenario.reason(cell) ?? "unknown" } : { value };
}

const editOf = ({ area, value }: Assignment): Edit => setCellsOf(area, () => ({ value }));

/** The calculation copy of one snapshot. It remembers which saved results it has reproduced. */
export class Copy {
  private checkIndex: ReadonlyMap<string, Check> | undefined;
  private assertionList: readonly Assertion[] | undefined;

  constructor(
    readonly snapshot: Snapshot,
    private readonly calculator = new Calculator(snapshot),
  ) {}

  get graph(): Graph {
    return graphOf(this.snapshot);
  }

  get assertions(): readonly Assertion[] {
    this.assertionList ??= assertionsOf(this.snapshot);
    return this.assertionList;
  }

  checkAt(cell: CellAddress): Check | undefined {
    this.checkIndex ??= new Map(checksOf(this.snapshot).map((check) => [keyOf(check.cell), check]));
    return this.checkIndex.size > 0 ? this.checkIndex.get(keyOf(cell)) : undefined;
  }

  edited(edits: readonly Edit[]): Scenario {
    return this.calculator.whatIf(edits);
  }

  /** As `edited`, with data tables too. */
  previewed(edits: readonly Edit[]): Scenario {
    return this.calculator.whatIf(edits, "preview");
  }

  assigned(assignments: readonly Assignment[]): Scenario {
    return this.edited(assignments.map(editOf));
  }

  /** The first cell whose data validation would refuse the value that it is given. */
  refusalOf(assignments: readonly Assignment[]): ReturnType<typeof brokenValidation> {
    const cells = cellsOf(assignments.map(({ area }) => area));
    return brokenValidation(this.snapshot, cells, (probes) => this.edited([...assignments.map(editOf), ...probes]));
  }

  /** What each saved assertion would come to. For this trial only, they stand in the last column of a sheet. */
  assertionsAfter(edits: readonly Edit[]): Prediction[] {
    const [home] = this.snapshot.sheets;
    if (this.assertions.length === 0 || !home) return [];
    const top = Math.min((usedRect(home)?.bottom ?? 0) + 1, LAST_ROW - this.assertions.length);
    const area = {
      sheet: home.name,
      top,
      left: LAST_COLUMN,
      bottom: top + this.assertions.length - 1,
      right: LAST_COLUMN,
    };
    // AND makes one answer of a comparison of whole rows.
    const cells = this.assertions.map(({ formula, isLost }) => [
      { formula: isLost ? `=${BROKEN}` : `=AND(${formula.slice(1)})` },
    ]);
    const scenario = this.edited([...edits, { kind: "set_cells", area, cells }]);
    return this.assertions.map((_, down) => predictionOf(scenario, { ...cornerOf(area), row: top + down }));
  }

  assertionsWith(assignments: readonly Assignment[]): Prediction[] {
    return this.assertionsAfter(assignments.map(editOf));
  }

  /** The evaluations that one trial on these cells takes. */
  costOf(areas: readonly Area[]): number {
    let reached = 0;
    this.graph.walk(areas, (formulas) => {
      reached += sizeOf(formulas);
      return [];
    });
    const loops = this.snapshot.calculation.iterate ? this.graph.cycles() : [];
    const looping = sumBy(loops, (cycle) => cycle.length);
    return OVERHEAD + reached + sumBy(areas, sizeOf) + ROUNDS * Math.min(reached, looping);
  }

  /** This copy for a snapshot that differs only in its stored documents or in what has been read of it. */
  carriedTo(snapshot: Snapshot): Copy | undefined {
    const { sheets, names, calculation, date1904 } = this.snapshot;
    const isSame =
      (names === snapshot.names || sameData(modelNames(names), modelNames(snapshot.names))) &&
      calculation === snapshot.calculation &&
      date1904 === snapshot.date1904 &&
      this.snapshot.precisionAsDisplayed === snapshot.precisionAsDisplayed &&
      sheets.length === snapshot.sheets.length &&
      sheets.every((sheet, index) => sheet === snapshot.sheets[index]);
    return isSame ? new Copy(snapshot, this.calculator) : undefined;
  }
}

const copies = new WeakMap<Snapshot, Copy>();
let latest: WeakRef<Copy> | undefined;

/** The copy of a snapshot, in which formulas without a saved result have been calculated. */
export function copyOf(snapshot: Snapshot): Copy {
  const copy = copies.get(snapshot) ?? latest?.deref()?.carriedTo(snapshot) ?? new Copy(calculateMissing(snapshot));
  copies.set(snapshot, copy);
  latest = new WeakRef(copy);
  return copy;
}

/** The copy of the workbook as it would be with the edits made and calculated. */
export function copyAfter(snapshot: Snapshot, edits: readonly Edit[]): Copy {
  if (edits.length === 0) return copyOf(snapshot);
  const calculator = new Calculator(copyOf(snapshot).snapshot);
  calculator.apply(edits);
  return new Copy(calculator.calculate(), calculator);
}
