import { type CellAddress, formatPosition, parseRect } from "../../../formula/address.ts";
import { heightOf, type Position, widthOf } from "../../../formula/rect.ts";
import { cellsIn, type PlacedCell, spanRect, withCells } from "../../../workbook/cells.ts";
import type { Cell, Line, Sheet, Value } from "../../../workbook/snapshot.ts";
import { cellPosition, rowIndex } from "../addresses.ts";
import { isoSerial } from "../dates.ts";
import { sharedFormula } from "../formulas/shared.ts";
import { shownFormula } from "../formulas/shown.ts";
import { decodeText, isTrue } from "../xml/escape.ts";
import { type RawAttributes, scanXml, type XmlListener } from "../xml/scan.ts";
import { RichText, type StoredText } from "./strings.ts";
import type { Styles } from "./styles.ts";

/** What a workbook's sheets share. */
export interface SheetContext {
  readonly strings: readonly StoredText[];
  readonly newerErrors: readonly (string | undefined)[];
  readonly styles: Styles;
  readonly date1904: boolean;
  readonly countCell: () => void;
  /** Gathers the cells that hold a picture or a linked data type. */
  readonly richCells: CellAddress[];
}

function dataTableFormula({ dt2D, dtr, r1 = "", r2 = "", del1, del2 }: RawAttributes): string {
  const [first, second] = [isTrue(del1) ? "#REF!" : r1, isTrue(del2) ? "#REF!" : r2];
  if (isTrue(dt2D)) return `=TABLE(${first},${second})`;
  return isTrue(dtr) ? `=TABLE(${first},)` : `=TABLE(,${first})`;
}

/** The values that a link keeps spell the element out. */
const isCell = (name: string): boolean => name === "c" || name === "cell";

class SheetDataReader implements XmlListener {
  readonly rows = new Map<number, Map<number, Cell>>();
  readonly rowLines = new Map<number, Line>();
  readonly anchors: PlacedCell[] = [];
  /** Cells that come before an earlier one in reading order, or before the master of their shared formula. */
  readonly late: (() => PlacedCell)[] = [];
  private readonly shared = new Map<string | undefined, (at: Position) => string>();
  private readonly inline = new RichText();

  private at: Position = { row: -1, column: -1 };
  private furthest = this.at;
  private cell: RawAttributes = {};
  private formula: RawAttributes | undefined;
  private formulaText = "";
  private valueText: string | undefined;
  private rich: string | undefined;

  constructor(
    private readonly context: SheetContext,
    private readonly sheet: Sheet,
  ) {}

  open(name: string, attributes: () => RawAttributes): void {
    if (isCell(name)) {
      this.cell = attributes();
      this.at = cellPosition(this.cell.r, this.at);
      this.formula = this.valueText = this.rich = undefined;
    } else if (name === "f") this.formula = attributes();
    else if (name === "row") this.openRow(attributes());
    else this.inline.open(name, attributes);
  }

  close(name: string, text: string): void {
    if (name === "v") this.valueText = text;
    else if (isCell(name)) this.closeCell();
    else if (name === "f") this.formulaText = text && shownFormula(decodeText(text));
    else if (name === "is") this.valueText = this.plain(this.inline.take());
    else this.inline.close(name, text);
  }

  private openRow({ r, ht, hidden, s, customFormat, outlineLevel }: RawAttributes): void {
    this.at = { row: rowIndex(r, this.at.row), column: -1 };
    const style = isTrue(customFormat) ? this.context.styles.byIndex[Number(s ?? 0)] : undefined;
    const level = Number(outlineLevel ?? 0);
    if (!ht && !style && !level && !isTrue(hidden)) return;
    const line = { ...(ht && { size: Number(ht) }), ...(level > 0 && { level }), ...(style && { style }) };
    this.rowLines.set(this.at.row, isTrue(hidden) ? { ...line, hidden: true } : line);
  }

  private closeCell(): void {
    const { at, formula } = this;
    const style = this.context.styles.byIndex[Number(this.cell.s ?? 0)];
    const value = this.value();
    const text = formula && this.readFormula(formula);
    if (text && formula.t !== "array" && formula.t !== "dataTable") {
      // Spelled out, since spreading would double the time and memory of the commonest kind of cell.
      const mode = "intersect";
      this.place(style ? { value, formula: text, mode, style } : { value, formula: text, mode });
      return;
    }
    const cell = style ? { value, style } : { value };
    if (text) this.placeAnchor({ ...cell, formula: text }, formula);
    else if (formula?.t === "shared") this.late.push(() => this.withLateMaster({ ...at, cell }, formula.si));
    else if (
      value !== null ||
      style !== (this.rowLines.get(at.row)?.style ?? this.sheet.columnLines.get(at.column)?.style)
    ) {
      this.place(this.rich === undefined ? cell : { ...cell, rich: this.rich });
    }
  }

  private readFormula(formula: RawAttributes): string | undefined {
    if (formula.t === "dataTable") return dataTableFormula(formula);
    if (formula.t !== "shared") return this.formulaText;
    if (!this.formulaText) return this.shared.get(formula.si)?.(this.at);
    if (formula.ref || !this.shared.has(formula.si)) {
      this.shared.set(formula.si, sharedFormula(this.formulaText, this.at));
    }
    return this.formulaText;
  }

  private withLateMaster(placed: PlacedCell, id: string | undefined): PlacedCell {
    const formula = this.shared.get(id)?.(placed);
    return formula ? { ...placed, cell: { ...placed.cell, formula, mode: "intersect" } } : placed;
  }

  private placeAnchor(content: Cell, { t, ref = "" }: RawAttributes): void {
    const rect = parseRect(ref);
    const span = { rows: rect ? heightOf(rect) : 1, columns: rect ? widthOf(rect) : 1 };
    const spills = span.rows > 1 || span.columns > 1;
    // Dynamic arrays are the only cell metadata that Excel writes.
    const isDynamic = t === "array" && this.cell.cm !== undefined;
    const cell: Cell = isDynamic
      ? { ...content, ...(spills && { span }) }
      : { ...content, span, mode: t === "array" ? "array" : "data-table" };
    if (spills) this.anchors.push({ ...this.at, cell });
    this.place(cell);
  }

  private place(cell: Cell): void {
    const { at, furthest } = this;
    this.context.countCell();
    if (at.row < furthest.row || (at.row === furthest.row && at.column < furthest.column)) {
      this.late.push(() => ({ ...at, cell }));
      return;
    }
    if (at.row > furthest.row) this.rows.set(at.row, new Map());
    this.rows.get(at.row)?.set(at.column, cell);
    this.furthest = at;
  }

  private value(): Value {
    const text = this.valueText;
    const type = this.cell.t;
    if (text === undefined) return null;
    if (type === "inlineStr") return text;
    if (type === "str") return decodeText(text);
    if (text === "") return null;
    if (type === "b") return isTrue(text.trim().toLowerCase());
    if (type === "e") return { error: this.error(text) };
    if (type === "s") return this.sharedString(Number(text));
    const number = type === "d" ? isoSerial(text, this.context.date1904) : Number(text);
    return Number.isFinite(number) ? number : text;
  }

  private error(saved: string): string {
    if (this.cell.vm === undefined) return saved;
    const newer = this.context.newerErrors[Number(this.cell.vm) - 1];
    if (!newer) this.context.richCells.push({ sheet: this.sheet.name, ...this.at });
    if (!newer && !this.formula) this.rich = `<value vm="${Number(this.cell.vm)}"/>`;
    return newer ?? saved;
  }

  private sharedString(index: number): string {
    const text = this.context.strings[index];
    if (text === undefined) throw new Error(`the text of ${formatPosition(this.at)} is missing`);
    return this.plain(text);
  }

  private plain(text: StoredText): string {
    if (typeof text === "string") return text;
    this.rich = text.rich;
    return text.value;
  }
}

function* spilledCells(sheet: Sheet, anchors: readonly PlacedCell[]): Generator<PlacedCell> {
  for (const anchor of anchors) {
    for (const child of cellsIn(sheet, spanRect(anchor))) {
      if (child.cell.formula === undefined) yield { ...child, cell: { ...child.cell, spilled: true } };
    }
  }
}

/** The sheet with the cells and row settings of a `sheetData` element. Its columns must have been read. */
export function withSheetData(sheet: Sheet, xml: string, context: SheetContext): Sheet {
  const reader = new SheetDataReader(context, sheet);
  scanXml(xml, reader);
  const late = reader.late.map((place) => place());
  const filled = withCells({ ...sheet, rows: reader.rows, rowLines: reader.rowLines }, late);
  return withCells(filled, spilledCells(filled, reader.anchors));
}
