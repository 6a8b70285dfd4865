import { upgraded, upgradeEdits } from "../../analysis/saved/upgrade.ts";
import { serialQueue } from "../../base/queue.ts";
import { type Area, sameName } from "../../formula/address.ts";
import { type Edit, kindOf, sheetOf, targetOf } from "../../workbook/edit.ts";
import { setsAnchor } from "../../workbook/parts/anchors.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Picture, ReadOptions, Titles, Workbook, WorkbookEvent } from "../../workbook/workbook.ts";
import { Cache } from "./cache.ts";
import { inExcel, irreversible, refusal, writeEdits } from "./edits.ts";
import { Events } from "./events.ts";
import { Link, unlessRefused } from "./link.ts";
import { chartImage, screenshot } from "./screenshot.ts";
import { queueSelection, select } from "./selection.ts";

/** The workbook that the pane is open in. */
export class ExcelWorkbook implements Workbook {
  readonly host = "excel";
  readonly irreversible = irreversible;
  readonly refusal = refusal;
  readonly #document = Office.context.document;
  readonly #link = new Link((editing) => this.#events.emit({ kind: "cell-editing", editing }));
  readonly #cache = new Cache(this.#link);
  readonly #events: Events = new Events(this.#link, this.#cache);
  /** No read sees half of a write. */
  readonly #inTurn = serialQueue();
  #listening = false;

  /** Starts to listen without holding up the pane, which may open while a cell is being edited. */
  constructor() {
    void this.#inTurn(() => this.#listen());
  }

  async #listen(signal?: AbortSignal): Promise<void> {
    const registration = this.#link.batch((context) => this.#events.queueHandlers(context), signal);
    this.#listening = (await unlessRefused(registration.then(() => true))) ?? false;
  }

  read(options: ReadOptions = {}): Promise<Snapshot> {
    return this.#inTurn(async () => {
      if (!this.#listening) {
        // Without events, nothing in the cache can be trusted.
        this.#cache.outdateAll();
        await this.#listen(options.signal);
      }
      return upgraded(await this.#cache.read(options));
    }, options.signal);
  }

  async apply(edits: readonly Edit[], signal?: AbortSignal): Promise<void> {
    if (edits.length === 0) return;
    const { defaultFont } = this.#cache.latest ?? (await this.read({ signal }));
    const write = () => writeEdits(this.#link, edits, defaultFont, signal).finally(() => this.#outdate(edits));
    await this.#inTurn(async () => {
      await this.#storeUpgrade(signal);
      await this.#events.whileWriting(edits, write);
    }, signal);
    const areas = edits.flatMap((edit) => targetOf(edit) ?? []);
    this.#events.emit({ kind: "changed", by: "crossfoot", ...(areas.length === edits.length && { areas }) });
  }

  async #storeUpgrade(signal?: AbortSignal): Promise<void> {
    const { latest } = this.#cache;
    if (!latest || upgraded(latest) === latest) return;
    const stored = await this.#cache.read({ signal });
    await writeEdits(this.#link, upgradeEdits(stored), stored.defaultFont, signal).catch((error) => {
      // None of the caller's edits has landed.
      throw error instanceof Error && "reached" in error ? Object.assign(error, { reached: 0 }) : error;
    });
  }

  #outdate(edits: readonly Edit[]): void {
    for (const edit of edits) {
      const what = inExcel(edit).outdates ?? "formats too";
      if (what === "nothing" || setsAnchor(edit)) continue;
      const sheet = this.#cache.sheets.find(({ name }) => sameName(name, sheetOf(edit) ?? ""));
      if (sheet && kindOf(edit).isLocal) this.#cache.outdate(sheet.id, what);
      else this.#cache.outdateAll(what);
    }
  }

  async calculate(signal?: AbortSignal): Promise<void> {
    await this.#inTurn(async () => {
      this.#cache.outdateAll();
      await this.#link.write("calculate", ({ application }) => application.calculate("Recalculate"), signal);
    }, signal);
    this.#events.emit({ kind: "changed", by: "crossfoot", areas: [] });
  }

  async selection(signal?: AbortSignal): Promise<readonly Area[]> {
    return (await unlessRefused(this.#link.batch(queueSelection, signal))) ?? [];
  }

  select(area: Area): Promise<void> {
    return select(this.#link, area);
  }

  screenshot(area: Area, signal?: AbortSignal, titles?: Titles): Promise<Picture> {
    return screenshot(this.#link, this, area, signal, titles);
  }

  readonly drawChart = (sheet: string, name: string, signal?: AbortSignal): Promise<string> =>
    chartImage(this.#link, sheet, name, signal);

  /** `document.url` stays as it was after Save As. An unsaved workbook has no address, or a bare name. */
  location(): Promise<string | undefined> {
    return new Promise((resolve) => {
      this.#document.getFilePropertiesAsync((result) => {
        const url = result.value?.url ?? "";
        resolve(/[\\/]/.test(url) ? url : undefined);
      });
    });
  }

  subscribe(listener: (event: WorkbookEvent) => void): () => void {
    return this.#events.subscribe(listener);
  }
}
