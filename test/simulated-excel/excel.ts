import { setImmediate as nextTurn } from "node:timers/promises";
import { formatRect, parseArea } from "../../src/formula/address.ts";
import { targetOf } from "../../src/workbook/edit.ts";
import type { Snapshot } from "../../src/workbook/snapshot.ts";
import { Book } from "./book.ts";
import { enter } from "./entry.ts";
import { Workbook } from "./objects/workbook.ts";
import { DEFAULT_QUIRKS } from "./quirks.ts";
import { refuse } from "./refusal.ts";
import { runBatch } from "./wire.ts";

export interface ExcelOptions extends Partial<typeof DEFAULT_QUIRKS> {
  /** The highest requirement set, 1.14 unless given. The library in node_modules is whole up to 1.15. */
  excelApi?: string;
  /** The highest ExcelApiDesktop set. */
  desktopApi?: string;
  theme?: "light" | "dark";
  /** Where the file is saved. */
  url?: string;
  /** Cells, as in `Sheet1!A1`, that hold a picture or a linked data type. */
  richCells?: string[];
}

const METHOD = { fileProperties: 86, batch: 93 };
const WRITE_FLAG = 1;
const STATUS = { ok: 0, unsupported: 5001, cellEditing: 5004, requestTooLarge: 5103, responseTooLarge: 5104 };

/** The Excel that a test controls, and the user in front of it. */
export class SimulatedExcel {
  /** Batches received, refused ones included. A test may set it to 0. */
  roundTrips = 0;
  roundTripsToListen = 0;
  /** The name of each member called or set, in order. */
  readonly calls: string[] = [];
  /** How often `failAt` has struck. The host rides out some failures of a read. */
  failuresMade = 0;
  /** Bytes that were answered. A test may set it to 0. */
  bytes = 0;
  /** Every member that has been used, as in "Range.values". */
  readonly members = new Set<string>();
  /** Batches that Office.js marked as writes, which may clear the user's undo history. Handlers are not counted. */
  writes = 0;
  readonly book: Book;
  #refused = new Map<string, number>();
  #editing = false;
  #failure: { batch: number; action: number | string; code: string } | undefined;
  #hang;
  #received = 0;
  #deliver = (_event): unknown => undefined;
  #delivered: Promise<unknown> = Promise.resolve();

  constructor(snapshot: Snapshot, options: ExcelOptions) {
    this.book = new Book(snapshot, { ...DEFAULT_QUIRKS, ...options }, options);
  }

  /** The truth, calculated, whatever the host believes. */
  get snapshot(): Snapshot {
    return this.book.snapshot;
  }

  get quirks() {
    return this.book.quirks;
  }

  get selection() {
    return this.book.selection;
  }

  /**
   * Fails one batch, counting from 0 for the next. It fails just before the action with this index (or its last),
   * or before the first action of this name from that batch on, such as "Formulas".
   */
  failAt({ batch = 0, action = 0 as number | string, code = "GeneralException" } = {}) {
    this.#failure = { batch: this.#received + batch, action, code };
  }

  /** Refuses a member, as in "Range.values", so many times. */
  refuse(member: string, times = Infinity) {
    this.#refused.set(member, times);
  }

  stopFailing() {
    this.#failure = undefined;
    this.#refused.clear();
  }

  /** The next batch that uses the member is carried out, but answered only when the returned function is called. */
  hangAt(member: string) {
    const hang = { member, answered: undefined, isReached: false };
    this.#hang = hang;
    let answer;
    hang.answered = new Promise((resolve) => {
      answer = resolve;
    });
    return { answer, isReached: () => hang.isReached };
  }

  /** The user clicks in this workbook, or in another. */
  focus(isHere: boolean) {
    this.book.hasFocus = isHere;
  }

  startEditing() {
    this.#editing = true;
  }

  stopEditing() {
    this.#editing = false;
  }

  /** The user types in a cell. Like all that the user does, it resolves once its events have been delivered. */
  type(address: string, typed: string | number | boolean) {
    const area = parseArea(address);
    enter(this.book, area, [[typed]], "Unknown");
    return this.settled();
  }

  /** The user makes these edits. */
  edit(...edits) {
    for (const edit of edits) {
      this.book.restructure(edit, "Unknown");
      const area = targetOf(edit);
      if (edit.kind === "set_cells") this.book.raiseChange(area, "Unknown");
      else if (edit.kind === "format" || edit.kind === "set_column_width") this.book.raiseAt("FormatChanged", area);
      else if (edit.kind === "add_sheet" || edit.kind === "remove_sheet") {
        this.book.raise(edit.kind === "add_sheet" ? "Added" : "Deleted", { source: "Local" });
      }
    }
    return this.settled();
  }

  /** A change that Excel has no event for, such as a rename or a new defined name. Nothing is calculated. */
  changeSilently(change: (snapshot: Snapshot) => Snapshot) {
    this.book.snapshot = change(this.book.snapshot);
  }

  protect(sheet: string, isProtected = true) {
    this.book.update({ ...this.book.sheet(sheet), protected: isProtected });
  }

  /** With no address, the user selects a chart. */
  select(...addresses: string[]) {
    const areas = addresses.map((address) => parseArea(address));
    this.book.selection = areas;
    if (areas[0]) this.book.raiseAt("SelectionChanged", areas[0], { address: areas.map(formatRect).join(",") });
    return this.settled();
  }

  saveAs(url: string) {
    this.book.url = url;
    this.changeSilently((snapshot) => ({ ...snapshot, name: url.split(/[\\/]/).at(-1) }));
  }

  /** Sends the events that are due. */
  async settled() {
    for (const event of this.book.takeEvents()) {
      this.#delivered = this.#delivered.then(() => nextTurn()).then(() => this.#deliver(event));
    }
    await this.#delivered;
    await nextTurn();
  }

  async whenListening() {
    while (!this.book.isListening) await nextTurn();
    await nextTurn();
  }

  deliverEventsTo(deliver) {
    this.#deliver = deliver;
  }

  /** What office.js calls, through the bridge. */
  async call(method: number, request: string, flags = 0) {
    await nextTurn();
    if (method === METHOD.fileProperties)
      return this.quirks.hidesAddress ? [STATUS.cellEditing] : [STATUS.ok, [this.book.url]];
    if (method !== METHOD.batch) return [STATUS.unsupported];
    this.roundTrips++;
    const batch = this.#received++;
    if (this.#editing && this.quirks.cellEditCode !== "InvalidOperation") return [STATUS.cellEditing];
    if (Buffer.byteLength(request) > this.quirks.payloadLimit) return [STATUS.requestTooLarge];
    const parsed = JSON.parse(request);
    const isWrite = (flags & WRITE_FLAG) !== 0;
    if (isWrite && !parsed.Actions.some(({ Name }) => Name.startsWith("_Register"))) this.writes++;
    const beforeAction = (index, name) => {
      if (isWrite && this.quirks.readOnly) refuse("AccessDenied", "The workbook is read-only.");
      this.#beforeAction(batch, index, name, index === parsed.Actions.length - 1);
    };
    let hang;
    const touch = (member) => {
      if (member === this.#hang?.member) [hang, this.#hang] = [this.#hang, undefined];
      this.#touch(member);
    };
    const response = JSON.stringify(await runBatch(parsed, new Workbook(this.book), beforeAction, touch));
    if (hang) {
      hang.isReached = true;
      await hang.answered;
    }
    void this.settled();
    if (Buffer.byteLength(response) > this.quirks.payloadLimit) {
      const internal = JSON.stringify({ Error: { Code: "GeneralException", Message: "An internal error." } });
      return this.quirks.hidesOversize ? [STATUS.ok, [200, [], internal]] : [STATUS.responseTooLarge];
    }
    this.bytes += Buffer.byteLength(response);
    return [STATUS.ok, [200, [], response]];
  }

  #touch(member: string) {
    this.members.add(member);
    const times = this.#refused.get(member);
    if (!times) return;
    this.#refused.set(member, times - 1);
    this.failuresMade++;
    refuse("GeneralException", "A test made this fail.");
  }

  #beforeAction(batch: number, index: number, name: string, isLast: boolean) {
    if (this.#editing) refuse("InvalidOperation", "Excel is in cell-editing mode.");
    const failure = this.#failure;
    const isDue =
      typeof failure?.action === "string"
        ? batch >= failure.batch && name === failure.action
        : batch === failure?.batch && (index === failure.action || isLast);
    if (isDue) {
      this.#failure = undefined;
      this.failuresMade++;
      refuse(failure.code, "A test made this fail.");
    }
    if (name) this.calls.push(name);
  }
}
