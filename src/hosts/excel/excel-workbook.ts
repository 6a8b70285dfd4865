import { noop } from "es-toolkit";
import { raceSignal } from "race-signal";
import { upgraded, upgradeEdits } from "../../analysis/saved/upgrade.ts";
import { serialQueue } from "../../base/queue.ts";
import type { Area } from "../../formula/address.ts";
import { type Edit, targetOf } from "../../workbook/edit.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Transaction } from "../../workbook/transaction.ts";
import type { Glance, Picture, ReadOptions, Titles, Workbook, WorkbookEvent } from "../../workbook/workbook.ts";
import { Cache } from "./cache.ts";
import { Events } from "./events.ts";
import { unlessRefused } from "./failure.ts";
import { Link } from "./link.ts";
import { readParts } from "./parts.ts";
import { Queries } from "./queries.ts";
import { queueSelection, select } from "./selection.ts";

const loadChanging = async () => ({ ...(await import("./transactions.ts")), ...(await import("./writing.ts")) });

/** The workbook that the pane is open in. */
export class ExcelWorkbook implements Workbook {
  readonly host = "excel";
  readonly #document = Office.context.document;
  readonly #link = new Link((wait, isWaiting) => this.#events.waiting(wait, isWaiting));
  readonly #cache = new Cache(this.#link);
  readonly #events: Events = new Events(this.#link, this.#cache, (edit) => this.#changing.echoesFormats(edit));
  /** No read sees half of a write. */
  readonly #inTurn = serialQueue();
  #loaded: Awaited<ReturnType<typeof loadChanging>> | undefined;
  #location: string | undefined;
  #opening: Promise<Glance> | undefined;

  /** Starts to listen without holding up the pane, which may open while a cell is being edited. */
  constructor() {
    this.#opening = this.glance();
    this.#opening.catch(noop);
  }

  /** The code for changes comes with the first write, or read of more than cells, since opening the pane needs none of it. */
  get #changing() {
    if (!this.#loaded) throw new Error("A change is judged on a fresh read.");
    return this.#loaded;
  }

  refusal(transaction: Transaction): string | undefined {
    return this.#changing.refusal(transaction);
  }

  irreversible(transaction: Transaction, isUndo?: boolean): string[] {
    return transaction.edits.length > 0 ? this.#changing.irreversible(transaction, isUndo) : [];
  }

  remarks(transaction: Transaction): string[] {
    return transaction.edits.length > 0 ? this.#changing.remarks(transaction) : [];
  }

  glance(signal?: AbortSignal): Promise<Glance> {
    const look = async () => {
      const questions = new Queries(this.#link, signal);
      const [name, parts] = await Promise.all([
        questions.askBook(({ workbook }) => {
          workbook.load("name");
          return () => workbook.name;
        }),
        unlessRefused(readParts(questions).catch(() => readParts(questions))),
        this.#events.listen(questions),
      ]);
      return { name, parts: parts ?? {} };
    };
    const ask = () => this.#inTurn(look, signal);
    const opening = this.#opening;
    this.#opening = undefined;
    return opening ? raceSignal(opening.catch(ask), signal) : ask();
  }

  read(options: ReadOptions = {}): Promise<Snapshot> {
    this.#opening = undefined;
    return this.#inTurn(async () => {
      if (options.fresh || options.formats || options.details) this.#loaded ??= await loadChanging();
      if (options.signal && this.#link.stop?.aborted) this.#link.stop = undefined;
      await this.#events.listen(new Queries(this.#link, options.signal));
      return upgraded(await this.#cache.read(options));
    }, options.signal);
  }

  async apply(edits: readonly Edit[], signal?: AbortSignal, planned?: Transaction): Promise<void> {
    if (edits.length === 0) return;
    const first = this.#cache.latest ?? (await this.read({ signal }));
    await this.#inTurn(async () => {
      this.#loaded ??= await loadChanging();
      this.#link.stop = signal ?? this.#link.stop;
      await this.#storeUpgrade(signal);
      const writing = new this.#changing.Writing(this.#link, this.#cache, this.#cache.latest ?? first);
      await this.#events.whileWriting(edits, () => writing.write(edits, signal, planned));
    }, signal);
    const areas = edits.flatMap((edit) => targetOf(edit) ?? []);
    this.#events.emit({ kind: "changed", by: "crossfoot", ...(areas.length === edits.length && { areas }) });
  }

  async #storeUpgrade(signal?: AbortSignal): Promise<void> {
    const { latest } = this.#cache;
    if (!latest || upgraded(latest) === latest) return;
    const store = (known: Snapshot) =>
      new this.#changing.Writing(this.#link, this.#cache, known).write(upgradeEdits(known), signal);
    await this.#cache
      .read({ signal })
      .then(store)
      .catch((error) => {
        // None of the caller's edits has landed.
        throw error instanceof Error && error !== signal?.reason ? Object.assign(error, { reached: 0 }) : error;
      });
  }

  async calculate(signal?: AbortSignal): Promise<void> {
    await this.#inTurn(async () => {
      this.#link.stop = signal;
      this.#cache.outdateAll("values");
      await this.#link.write("calculate", ({ application }) => application.calculate("Recalculate"), { signal });
    }, signal);
    this.#events.emit({ kind: "changed", by: "crossfoot", areas: [] });
  }

  async selection(signal?: AbortSignal): Promise<readonly Area[]> {
    return (await unlessRefused(this.#link.send(queueSelection, { signal, isQuestion: true }))) ?? [];
  }

  select(area: Area): Promise<void> {
    return select(this.#link, area);
  }

  async screenshot(area: Area, signal?: AbortSignal, titles?: Titles): Promise<Picture> {
    return (await import("./screenshot.ts")).screenshot(this.#link, this, area, signal, titles);
  }

  readonly drawChart = async (sheet: string, name: string, signal?: AbortSignal): Promise<string> =>
    (await import("./screenshot.ts")).chartImage(this.#link, sheet, name, signal);

  /** `document.url` stays as it was after Save As. An unsaved workbook has no address, or a bare name. */
  location(): Promise<string | undefined> {
    return new Promise((resolve) => {
      this.#document.getFilePropertiesAsync((result) => {
        const url = result.value?.url;
        // The web fails this question now and then, which does not make the file an unsaved one.
        if (url !== undefined) this.#location = /[\\/]/.test(url) ? url : undefined;
        resolve(this.#location);
      });
    });
  }

  subscribe(listener: (event: WorkbookEvent) => void): () => void {
    return this.#events.subscribe(listener);
  }
}
