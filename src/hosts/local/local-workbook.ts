import { isEqual } from "es-toolkit";
import { upgraded } from "../../analysis/saved/upgrade.ts";
import { forgetDeleted } from "../../analysis/ties/forgetting.ts";
import { Calculator } from "../../calc/calculator.ts";
import { calculateMissing } from "../../calc/recalculate.ts";
import type { Scenario } from "../../calc/scenario.ts";
import type { OpenedFile } from "../../files/xlsx/opened-file.ts";
import { openAsWorkbook } from "../../files/xlsx/read.ts";
import { logShift } from "../../files/xlsx/shift-log.ts";
import { NO_HISTORY, recordRemovals, writeWorkbook } from "../../files/xlsx/write.ts";
import { type Area, areaOf } from "../../formula/address.ts";
import { drawChart } from "../../render/draw-chart.ts";
import { drawRange } from "../../render/draw-range.ts";
import { applyAll } from "../../workbook/apply.ts";
import { type Edit, targetOf } from "../../workbook/edit.ts";
import { shiftOf } from "../../workbook/edits/insert-delete.ts";
import { isShift, type Move } from "../../workbook/moves.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { emptySheet, emptySnapshot, findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import { touchesHeader } from "../../workbook/tables.ts";
import { Transaction } from "../../workbook/transaction.ts";
import type { Picture, Titles, Workbook, WorkbookEvent } from "../../workbook/workbook.ts";
import { fileRefusal, requireSavable } from "./refusals.ts";

/** A workbook held in memory, which calculates, draws and saves without Excel. */
export class LocalWorkbook implements Workbook {
  readonly host = "local";
  /** For the user, on opening: what was left as text or is not shown. */
  readonly notes: readonly string[];
  /** The name for what `save` returns, which is a workbook even if a text file was opened. */
  readonly saveName: string;
  readonly #file: OpenedFile;
  /** Every save patches the file as it was opened, so an undone edit leaves no trace in it. */
  readonly #original: Uint8Array | undefined;
  readonly #listeners = new Set<(event: WorkbookEvent) => void>();
  readonly #opened: Snapshot;
  #calculator: Calculator;
  #history = NO_HISTORY;
  #lastSaved: Snapshot;
  /** A change that has been undone leaves another object, with the same content. */
  #compared?: { readonly now: Snapshot; readonly saved: Snapshot; readonly differs: boolean };
  readonly #moves: Move[] = [];
  #addedOnSave: Snapshot["parts"] = {};
  #location: string | undefined;
  #selected: Area | undefined;

  /** `bytes` is absent for a workbook that has never been a file. */
  constructor(file: OpenedFile, bytes?: Uint8Array) {
    const { name } = file.snapshot;
    this.notes = file.notes;
    this.saveName = file.format === "csv" ? name.replace(/\.[^.]*$/, ".xlsx") : name;
    this.#file = file;
    this.#original = file.format === "xlsx" ? bytes : undefined;
    this.#location = bytes && name;
    this.#opened = calculateMissing(file.snapshot);
    this.#lastSaved = upgraded(this.#opened);
    this.#calculator = new Calculator(this.#lastSaved);
  }

  get hasUnsavedChanges(): boolean {
    const [now, saved] = [this.#calculator.snapshot, this.#lastSaved];
    if (this.#compared?.now !== now || this.#compared.saved !== saved)
      this.#compared = { now, saved, differs: !isEqual(now, saved) };
    return this.#compared.differs;
  }

  /** Every move since it was opened, for whoever holds addresses from before. */
  get moves(): readonly Move[] {
    return this.#moves;
  }

  /** What the edits would calculate to. Nothing changes. */
  whatIf(edits: readonly Edit[]): Scenario {
    return this.#calculator.whatIf(edits);
  }

  glance(): Promise<Snapshot> {
    return this.read();
  }

  async read(): Promise<Snapshot> {
    return this.#calculator.snapshot;
  }

  async apply(edits: readonly Edit[], _signal?: AbortSignal, planned?: Transaction): Promise<void> {
    const { snapshot } = this.#calculator;
    this.#change(planned?.edits === edits ? planned.on(snapshot) : new Transaction(snapshot, edits), "crossfoot");
  }

  /** The user's own typing, which passes no gate. */
  async enter(edits: readonly Edit[]): Promise<void> {
    this.#change(new Transaction(this.#calculator.snapshot, edits), "user");
  }

  async calculate(): Promise<void> {
    const before = this.#calculator.snapshot;
    if (this.#calculator.calculate() !== before) this.#emit({ kind: "changed", by: "crossfoot", areas: [] });
  }

  refusal(transaction: Transaction): string | undefined {
    return fileRefusal(transaction, this.#file);
  }

  /** What a Snapshot does not hold stays in the file as it was opened, or else comes back from a record. */
  irreversible(): string[] {
    return [];
  }

  addOnSave(part: string, text: string): void {
    this.#addedOnSave = { ...this.#addedOnSave, [part]: text };
  }

  recordRemovals(transaction: Transaction): string | undefined {
    return this.#original && recordRemovals(this.#original, this.#file.snapshot, transaction, this.#history);
  }

  async save(): Promise<Uint8Array> {
    const { snapshot } = this.#calculator;
    const current = snapshot === upgraded(this.#opened) ? this.#opened : snapshot;
    // Only the file forgets, so that the user's undo still brings cells back with their sources.
    const now = applyAll(current, forgetDeleted(current));
    const parts = { ...now.parts, ...this.#addedOnSave };
    const bytes = await writeWorkbook(this.#original, this.#file.snapshot, { ...now, parts }, this.#history);
    this.#lastSaved = snapshot;
    this.#location ??= this.saveName;
    return bytes;
  }

  /** The name that the file was opened under: a browser tells no more of where it is. */
  async location(): Promise<string | undefined> {
    return this.#location;
  }

  async selection(): Promise<readonly Area[]> {
    const { snapshot } = this.#calculator;
    if (this.#selected && findSheet(snapshot, this.#selected.sheet)) return [this.#selected];
    const first = snapshot.sheets.find(({ visibility }) => visibility === "visible");
    return first ? [areaOf({ sheet: first.name, row: 0, column: 0 })] : [];
  }

  async select(area: Area): Promise<void> {
    this.#selected = { ...area, sheet: requireSheet(this.#calculator.snapshot, area.sheet).name };
    this.#emit({ kind: "selected", areas: [this.#selected] });
  }

  screenshot(area: Area, _signal?: AbortSignal, titles?: Titles): Promise<Picture> {
    return drawRange(this.#calculator.snapshot, area, titles);
  }

  drawChart(sheet: string, name: string): Promise<string> {
    return drawChart(this.#calculator.snapshot, sheet, name);
  }

  subscribe(listener: (event: WorkbookEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Applies all of the edits or none. */
  #change(transaction: Transaction, by: "user" | "crossfoot"): void {
    const { before, edits } = transaction;
    if (edits.length === 0) return;
    requireSavable(transaction, this.#file);
    this.#calculator.commit(transaction);
    for (const move of transaction.moves) this.#moves.push(move);
    for (const [snapshot, edit] of transaction) {
      if (edit.kind === "recall")
        this.#history = { ...this.#history, records: [...this.#history.records, edit.record] };
      if (!isShift(edit)) continue;
      const sheetId = requireSheet(snapshot, edit.sheet).id;
      this.#history = { ...this.#history, shifts: logShift(this.#history.shifts, sheetId, edit) };
      if (by === "user") this.#emit({ kind: "shifted", sheetId, shift: shiftOf(edit) });
    }
    const areas = edits.flatMap((edit) =>
      edit.kind === "set_cells" && touchesHeader(before, edit) ? [] : (targetOf(edit) ?? []),
    );
    this.#emit({ kind: "changed", by, ...(areas.length === edits.length && { areas }) });
  }

  #emit(event: WorkbookEvent): void {
    for (const listener of [...this.#listeners]) listener(event);
  }
}

/** Opens a workbook or a text file. Formulas that were saved without a result are calculated. */
export async function openLocalWorkbook(bytes: Uint8Array, name: string): Promise<LocalWorkbook> {
  return new LocalWorkbook(await openAsWorkbook(bytes, name), bytes);
}

export async function localWorkbook(snapshot: Snapshot): Promise<LocalWorkbook> {
  return new LocalWorkbook({ snapshot, format: "xlsx", notes: [], otherTabs: [], structureProtected: false });
}

export const BLANK_NAME = "Book1.xlsx";

export const blankWorkbook = (name = BLANK_NAME): Promise<LocalWorkbook> =>
  localWorkbook({ ...emptySnapshot(name), sheets: [emptySheet("Sheet1", "blank")] });
