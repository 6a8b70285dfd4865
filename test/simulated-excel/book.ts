import { Calculator } from "../../src/calc/calculator.ts";
import { calculateMissing, recalculate } from "../../src/calc/recalculate.ts";
import { type Area, formatRect, sameName } from "../../src/formula/address.ts";
import { coalesce } from "../../src/formula/rect.ts";
import { linesRect } from "../../src/formula/shift.ts";
import { apply } from "../../src/workbook/apply.ts";
import { type Edit, sheetOf } from "../../src/workbook/edit.ts";
import { PARTS_NAMESPACE, partsFromXml, partsToXml } from "../../src/workbook/parts/xml.ts";
import { type Sheet, type Snapshot, withSheet } from "../../src/workbook/snapshot.ts";
import type { DEFAULT_QUIRKS } from "./quirks.ts";
import { notFound, refuse } from "./refusal.ts";

/** The numbers by which office.js knows the events of the worksheet collection. */
const EVENT_TYPES = {
  DataChanged: 10,
  Activated: 11,
  Added: 13,
  SelectionChanged: 14,
  Deleted: 15,
  Calculated: 16,
  FormatChanged: 18,
};

/** All that the simulated Excel holds. The objects that office.js reaches are views of it. */
export class Book {
  /** Replace it to change what no formula depends on. Other changes go through `apply` or `restructure`. */
  snapshot: Snapshot;
  selection: Area[];
  url: string;
  hasFocus = true;
  readonly richCells: Set<string>;
  #calculator: Calculator | undefined;
  #xmlParts: { id: string; namespace: string; xml: string }[] = [];
  #listening = new Set<string>();
  #events: { type: number; details: object }[] = [];
  #ids = 0;

  constructor(
    snapshot: Snapshot,
    readonly quirks: typeof DEFAULT_QUIRKS,
    { url = "", richCells = [] },
  ) {
    this.snapshot = calculateMissing(snapshot);
    this.selection = [{ sheet: this.snapshot.sheets[0].name, top: 0, left: 0, bottom: 0, right: 0 }];
    this.url = url;
    this.richCells = new Set(richCells);
    const { parts } = this.snapshot;
    if (Object.keys(parts).length > 0)
      this.#xmlParts = [{ id: this.newId(), namespace: PARTS_NAMESPACE, xml: partsToXml(parts) }];
  }

  newId() {
    return `{00000000-0000-0000-0000-${String(++this.#ids).padStart(12, "0")}}`;
  }

  newName(stem: string) {
    return `${stem}${900 + ++this.#ids}`;
  }

  /** Makes the edits and calculates what they reach. */
  apply(edits: Edit[]) {
    const wasManual = this.snapshot.calculation.mode === "manual";
    if (this.#calculator?.snapshot !== this.snapshot) this.#calculator = new Calculator(this.snapshot);
    this.#adopt(this.#calculator.apply(edits));
    if (wasManual && this.snapshot.calculation.mode !== "manual") this.calculateNow();
  }

  /** For what no formula depends on. */
  change(edit: Edit) {
    this.snapshot = apply(this.snapshot, edit);
  }

  /** For what may move or redefine anything. */
  restructure(edit: Edit, by: "ThisLocalAddin" | "Unknown" = "ThisLocalAddin") {
    const isOnCells = "axis" in edit || ["set_table", "set_merge", "set_pivot"].includes(edit.kind);
    if (isOnCells) this.unprotected(sheetOf(edit));
    this.change(edit);
    this.calculateUnlessManual();
    if (edit.kind !== "insert_lines" && edit.kind !== "delete_lines") return;
    const changeType =
      (edit.axis === "rows" ? "Row" : "Column") + (edit.kind === "insert_lines" ? "Inserted" : "Deleted");
    this.raiseChange({ sheet: edit.sheet, ...linesRect(edit.axis, [edit.first, edit.last]) }, by, changeType);
  }

  calculateUnlessManual() {
    if (this.snapshot.calculation.mode !== "manual") this.calculateNow();
  }

  calculateNow() {
    this.#adopt(recalculate(this.snapshot));
  }

  #adopt(calculated: Snapshot) {
    const moved = calculated.sheets.filter((sheet) => !this.snapshot.sheets.includes(sheet));
    for (const sheet of this.quirks.missesCalculatedEvents ? [] : moved) {
      const before = this.snapshot.sheets.find(({ id }) => id === sheet.id) ?? sheet;
      const results = [...sheet.rows]
        .filter(([row, cells]) => before.rows.get(row) !== cells)
        .flatMap(([row, cells]) =>
          [...cells]
            .filter(([column, cell]) => (cell.formula || cell.spilled) && cell !== before.rows.get(row)?.get(column))
            .map(([column]) => ({ row, column })),
        );
      const address = this.quirks.hidesCalculatedCells ? "" : coalesce(results).map(formatRect).join(",");
      if (results.length > 0) this.raise("Calculated", { worksheetId: sheet.id, address });
    }
    this.snapshot = calculated;
  }

  /** By name or id. */
  sheet(key: string): Sheet {
    return this.snapshot.sheets.find(({ id, name }) => id === key || sameName(name, key)) ?? notFound(key);
  }

  requireFocus(code = "GeneralException") {
    if (!this.hasFocus && this.quirks.needsFocus) refuse(code, "Another workbook has the focus.");
  }

  unprotected(key: string): Sheet {
    const sheet = this.sheet(key);
    return sheet.protected ? refuse("AccessDenied", "You cannot perform the requested operation.") : sheet;
  }

  update(sheet: Sheet) {
    this.snapshot = withSheet(this.snapshot, sheet);
  }

  get xmlParts() {
    return this.#xmlParts;
  }

  set xmlParts(parts) {
    this.#xmlParts = parts;
    this.snapshot = { ...this.snapshot, parts: Object.assign({}, ...parts.map(({ xml }) => partsFromXml(xml))) };
  }

  listen(event: string) {
    this.#listening.add(event);
  }

  get isListening() {
    return this.#listening.size > 0;
  }

  raise(event: keyof typeof EVENT_TYPES, details: object) {
    if (this.#listening.has(event) && !this.quirks.missesEvents)
      this.#events.push({ type: EVENT_TYPES[event], details });
  }

  raiseAt(event: keyof typeof EVENT_TYPES, area: Area, details = {}) {
    this.raise(event, {
      worksheetId: this.sheet(area.sheet).id,
      address: formatRect(area),
      source: "Local",
      ...details,
    });
  }

  raiseChange(area: Area, triggerSource: "ThisLocalAddin" | "Unknown", changeType = "RangeEdited") {
    this.raiseAt("DataChanged", area, { changeType, triggerSource, shiftDirection: "None" });
  }

  takeEvents() {
    return this.#events.splice(0);
  }
}
