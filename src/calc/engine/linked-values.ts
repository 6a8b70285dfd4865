import { once } from "es-toolkit";
import { type Area, formatArea, parseRect, sameName, splitSheet } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { nodesOf } from "../../formula/refusals.ts";
import { parseFormula } from "../../formula/syntax.ts";
import { cellsIn, findCell, formulasWhere } from "../../workbook/cells.ts";
import { emptySheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";

const BOOK = /^\[(\d+)\](.*)$/s;

/** The cells of other workbooks that a file keeps for its links. Their sheets are named as in `[1]Rates`. */
export class LinkedValues {
  private readonly sheets = new Map<string, Sheet>();
  private readonly areas = new Map<string, Area | undefined>();

  constructor(private readonly snapshot: Snapshot) {
    for (const [index, book] of (snapshot.linkedBooks ?? []).entries()) {
      for (const { name: own, rows } of book.sheets) {
        const name = `[${index + 1}]${own}`;
        this.sheets.set(name.toLowerCase(), { ...emptySheet(name, name), rows });
      }
    }
  }

  sheet(name: string): Sheet | undefined {
    return this.sheets.get(name.toLowerCase());
  }

  /** Undefined unless the file says what all its cells hold. */
  storedArea(reference: string): Area | undefined {
    if (!this.areas.has(reference)) {
      const area = this.locate(reference);
      this.areas.set(reference, area && this.isStored(area) ? area : undefined);
    }
    return this.areas.get(reference);
  }

  private locate(reference: string): Area | undefined {
    const { sheet: prefix = "", rest } = splitSheet(reference);
    const [, number, own] = BOOK.exec(prefix) ?? [];
    const defined = this.snapshot.linkedBooks?.[Number(number) - 1]?.names.find(
      ({ name, sheet = "" }) => sameName(name, rest) && sameName(sheet, own ?? ""),
    );
    const target = defined ? splitSheet(defined.formula.slice(1)) : { sheet: own, rest };
    const [sheet, rect] = [this.sheet(`[${number}]${target.sheet}`), parseRect(target.rest)];
    return sheet && rect && { sheet: sheet.name, ...rect };
  }

  /** A file keeps only the cells that its formulas read, so a missing one is blank only in a range that one reads. */
  private isStored(area: Area): boolean {
    const sheet = this.sheet(area.sheet);
    if (!sheet?.rows.size) return false;
    return this.readBySaved().has(formatArea(area)) || [...cellsIn(sheet, area)].length === sizeOf(area);
  }

  private readonly readBySaved = once(() => {
    const { snapshot } = this;
    const cells = formulasWhere(snapshot, ({ value, uncalculated }) => value !== null && uncalculated === undefined);
    const formulas = [...snapshot.names, ...cells.map((cell) => findCell(snapshot, cell))].map((of) => of?.formula);
    const read = new Set<string>();
    for (const formula of new Set(formulas)) {
      const tree = formula && /\[\d+\]/.test(formula) ? parseFormula(formula) : undefined;
      for (const [node] of tree ? nodesOf(tree) : []) {
        const area = node.type === "ReferenceIdentifier" && this.locate(node.value);
        if (area) read.add(formatArea(area));
      }
    }
    return read;
  });
}
