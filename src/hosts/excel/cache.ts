import { delay } from "es-toolkit";
import { raceSignal } from "race-signal";
import { areasOverlap, formatArea } from "../../formula/address.ts";
import { refuse } from "../../workbook/errors.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import type { ReadOptions } from "../../workbook/workbook.ts";
import { type CellState, prepareCells, type Readings, refreshCells } from "./cell-cache.ts";
import { isDate1904ByLooks, queueIsDate1904 } from "./date-system.ts";
import { unlessRefused } from "./failure.ts";
import type { FormatCache } from "./format-cache.ts";
import { isLack } from "./lacks.ts";
import type { Link } from "./link.ts";
import type { Details, DetailsCache } from "./objects/details.ts";
import { type LastAnswers, type Outline, readOutline } from "./outline.ts";
import { type Habit, Queries } from "./queries.ts";
import { onSheet } from "./ranges.ts";
import { keepFields, keepUnchanged } from "./sharing.ts";
import { type Depth, isWhole, type Stale, withDependents } from "./stale.ts";
import { examine } from "./targets.ts";
import { isForChange, keepsUndo } from "./undo-history.ts";

const CALCULATION_POLL_MS = 250;
const LONGEST_CALCULATION_MS = 60_000;
/** Beyond this, as after an hour of typing with no read, it is simpler to read the sheets again. */
const MOST_STALE = 2000;

/** The sheet's cells and formats, with all else replaced. */
function withSettings({ frozen: _frozen, filter: _filter, ...sheet }: Sheet, settings: Partial<Sheet>): Sheet {
  return { ...sheet, conditionalFormats: [], validations: [], comments: [], levelsUnread: true, ...settings };
}

/** Keeps the Snapshot, and reads again only what may have changed. One read runs at a time, and counts only if it ends. */
export class Cache {
  /** Their code is loaded when they are first asked for, since opening the pane needs neither. */
  private details: DetailsCache | undefined;
  private formats: FormatCache | undefined;
  private readonly outlineHabit: Habit = new Map();
  private readonly lastAnswers: LastAnswers = new Map();
  private state: CellState = { outline: undefined, snapshot: undefined, readings: new Map() };
  /** A read takes away only those that it began with, so a change that arrives during one outlives it. */
  private readonly stale = new Set<Stale>();
  private date1904: boolean | undefined;

  constructor(private readonly link: Link) {}

  /** As last read, and perhaps outdated. */
  get latest(): Snapshot | undefined {
    return this.state.snapshot;
  }

  get sheets(): readonly Sheet[] {
    return this.latest?.sheets ?? [];
  }

  /** Nothing but results is known to have changed since the last read. */
  get isCurrent(): boolean {
    return [...this.stale].every(({ depth }) => depth === "values");
  }

  outdate(stale: Stale): void {
    if (this.stale.size >= MOST_STALE) {
      this.stale.clear();
      this.outdateAll("formats");
    }
    this.stale.add(stale);
    if (stale.depth !== "formats") return;
    this.formats?.outdate(stale.id);
    this.details?.outdate();
  }

  outdateAll(depth: Depth): void {
    for (const { id } of this.sheets) this.outdate({ id, depth });
  }

  async read(options: ReadOptions): Promise<Snapshot> {
    const { fresh, signal } = options;
    if (options.details) this.details ??= new (await import("./objects/details.ts")).DetailsCache();
    if (options.formats || options.everySheet) this.formats ??= new (await import("./format-cache.ts")).FormatCache();
    if (fresh === true) this.outdateAll("sheet");
    for (let waited = 0; ; waited += CALCULATION_POLL_MS) {
      const taken = [...this.stale];
      const stale = await withDependents(this.latest, taken, signal);
      const questions = new Queries(this.link, signal);
      if (waited === 0) this.prepare(questions, stale, options);
      const outline = await readOutline(questions.following(this.outlineHabit), this.lastAnswers);
      // The edit that this read had to wait for belongs in it.
      const wasEdited = waited === 0 && [...this.stale].slice(taken.length).some(({ depth }) => depth !== "values");
      if (!outline.isCalculating && !wasEdited) {
        const snapshot = await this.complete(questions, outline, stale, options);
        for (const done of taken) this.stale.delete(done);
        return this.requireSound(snapshot, options);
      }
      if (waited > LONGEST_CALCULATION_MS)
        refuse("Excel is still calculating after a minute. Try again when it has finished.");
      if (outline.isCalculating) await raceSignal(delay(CALCULATION_POLL_MS), signal);
    }
  }

  /** Asks along with the outline all that will be wanted if that is as it was. */
  private prepare(questions: Queries, stale: Stale[], options: ReadOptions): void {
    const { outline, readings } = this.state;
    if (!outline) return;
    this.details?.prepare(questions, outline, options);
    if (this.asksDateSystem(questions, options))
      questions.prepare("date system", () => questions.askBook(queueIsDate1904));
    if (stale.some(isWhole)) return;
    prepareCells(questions, outline, readings, stale, options);
    this.formats?.prepare(questions, outline, readings, options);
  }

  private async complete(questions: Queries, outline: Outline, stale: Stale[], options: ReadOptions) {
    const readCells = async () => {
      const cells = await refreshCells(questions, this.state, outline, stale, options);
      const examined = [...cells].map(async ([id, reading]) => {
        const targets = onSheet(options.fresh === true ? [] : (options.fresh ?? []), reading.sheet);
        return [
          id,
          targets.length > 0 ? { ...reading, sheet: await examine(questions, reading, targets) } : reading,
        ] as const;
      });
      const readings = new Map(await Promise.all(examined));
      const [formatted] = await Promise.all([
        this.formats?.read(questions, outline, readings, options) ?? { readings, unread: [] },
        this.learnDateSystem(questions, readings, options),
      ]);
      return formatted;
    };
    const [{ readings, unread }, detailed] = await Promise.all([
      readCells(),
      this.details?.read(questions, outline, options) ?? new Map<string, Details>(),
    ]);
    const sheets: Sheet[] = [];
    for (const { settings } of outline.sheets) {
      const reading = readings.get(settings.id);
      if (!reading) continue;
      const before = this.sheets.find(({ id }) => id === settings.id);
      const now = withSettings(reading.sheet, {
        ...settings,
        ...detailed.get(settings.id)?.fields,
        ...(!keepsUndo(questions) && { mergesUnread: true }),
      });
      const sheet = await keepUnchanged(before, now);
      readings.set(settings.id, { ...reading, sheet });
      sheets.push(sheet);
    }
    const unchanged = sheets.length === this.sheets.length && sheets.every((sheet, at) => sheet === this.sheets[at]);
    const lacks = [outline, ...readings.values(), ...detailed.values(), { unread }].flatMap((read) => read.unread);
    const book = { ...outline.book, date1904: this.date1904 ?? false, unread: lacks };
    const snapshot = keepFields(this.latest, { ...book, sheets: unchanged ? this.sheets : sheets }, "sheets");
    const hasOtherDates = this.latest?.date1904 === false && snapshot.date1904;
    this.state = { outline, snapshot, readings };
    return { snapshot, hasOtherDates };
  }

  /** A change must rest neither on cells that were not read, nor on the wrong date system. */
  private requireSound(
    { snapshot, hasOtherDates }: { snapshot: Snapshot; hasOtherDates: boolean },
    options: ReadOptions,
  ) {
    if (!isForChange(options)) return snapshot;
    if (hasOtherDates)
      refuse("This workbook counts its dates from 1904, which Excel has only now said. Make the call again.");
    const refused = snapshot.unread.filter((entry) => isLack("cells", entry));
    const target = options.formats?.find((one) => refused.some(({ area }) => areasOverlap(area, one)));
    return target ? refuse(`Excel would not give the cells of ${formatArea(target)}. Try again.`) : snapshot;
  }

  private asksDateSystem(questions: Queries, options: ReadOptions): boolean {
    return this.date1904 === undefined && (isForChange(options) || keepsUndo(questions));
  }

  /** Until it is known, it is taken to be that of nearly all workbooks, from 1900. */
  private async learnDateSystem(questions: Queries, readings: Readings, options: ReadOptions): Promise<void> {
    if (this.asksDateSystem(questions, options))
      this.date1904 = await unlessRefused(questions.askBook(queueIsDate1904, "date system"));
    const sheets = [...readings.values()].map(({ sheet }) => sheet);
    const unsearched = sheets.filter(({ id, rows }) => this.state.readings.get(id)?.sheet.rows !== rows);
    this.date1904 ??= await isDate1904ByLooks(questions, unsearched);
  }
}
