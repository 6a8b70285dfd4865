import { type Area, sameName } from "../../formula/address.ts";
import { modelNames } from "../../workbook/parts/anchors.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import type { ReadOptions } from "../../workbook/workbook.ts";
import { cellCount, MOST_CELLS, withinLimit } from "./blocks.ts";
import { withDependents } from "./dependents.ts";
import type { Link } from "./link.ts";
import { DetailsCache } from "./objects/details.ts";
import { type Outline, readOutline } from "./outline.ts";
import { carryFormats, clipToUsed, FORMATS_LIMIT, MOST_FORMATS, outermost, readFormats } from "./read-formats.ts";
import { BEYOND_LIMIT, readSheets, type SheetReading } from "./read-sheets.ts";
import { keepFields, keepUnchanged, sameJson } from "./sharing.ts";
import { changedUnseen, examine, overlapOf } from "./targets.ts";

/** What formulas may spell out or depend on. A change to it can rewrite or recalculate any of them. */
function structureOf({ book, sheets }: Outline) {
  const { names, calculation, date1904, defaultFont } = book;
  return [
    modelNames(names),
    calculation,
    date1904,
    defaultFont,
    sheets.map(({ settings }) => [settings.name, settings.tables]),
  ];
}

/** Formats include rules and objects. */
export type Outdated = "cells" | "formats too";

const onSheet = (areas: readonly Area[], { name }: { name: string }): Area[] =>
  areas.filter(({ sheet }) => sameName(sheet, name)).map((area) => ({ ...area, sheet: name }));

/** The sheet's cells and formats, with all else replaced. */
function withSettings({ frozen: _frozen, filter: _filter, ...sheet }: Sheet, settings: Partial<Sheet>): Sheet {
  return { ...sheet, conditionalFormats: [], validations: [], comments: [], levelsUnread: true, ...settings };
}

/** Keeps the Snapshot, and reads again only the sheets that may have changed. One read runs at a time. */
export class Cache {
  private readonly details: DetailsCache;
  private outline: Outline | undefined;
  private snapshot: Snapshot | undefined;
  private readings = new Map<string, SheetReading>();
  /** By sheet id. Numbered, so that a change that arrives during a read outlives it. */
  private readonly outdated = new Map<string, number>();
  private readonly formatsOutdated = new Set<string>();
  private changes = 0;

  constructor(private readonly link: Link) {
    this.details = new DetailsCache(link);
  }

  /** As last read, and perhaps outdated. */
  get latest(): Snapshot | undefined {
    return this.snapshot;
  }

  get sheets(): readonly Sheet[] {
    return this.snapshot?.sheets ?? [];
  }

  /** Ahead of `sheets` after a read that failed part of the way. */
  private get current(): Sheet[] {
    return [...this.readings.values()].map(({ sheet }) => sheet);
  }

  /** Something on the sheet has changed, and so perhaps the values on every sheet that depends on it. */
  outdate(id: string, what: Outdated): void {
    this.outdated.set(id, ++this.changes);
    if (what === "cells") return;
    this.formatsOutdated.add(id);
    this.details.outdate();
  }

  outdateAll(what: Outdated = "cells"): void {
    for (const id of this.readings.keys()) this.outdate(id, what);
  }

  async read({ fresh, formats = [], details, signal }: ReadOptions): Promise<Snapshot> {
    const outline = await readOutline(this.link, this.outline, { fresh, signal });
    if (fresh === true) this.outdateAll();
    this.noteChanges(outline);
    const targets = fresh === true ? [] : (fresh ?? []);
    const readings = await this.readCells(outline, targets, signal);
    const detailed = await this.details.read(outline.sheets, { fresh, details, signal });
    const unread = [...readings.values(), ...detailed.values()].flatMap((read) => read.unread);
    for (const { settings, formatted } of outline.sheets) {
      const reading = readings.get(settings.id);
      if (!reading) continue;
      let sheet = await examine(this.link, reading, onSheet(targets, settings), signal);
      const wanted = onSheet(formats, settings).flatMap((area) => clipToUsed(area, reading.blocks, formatted));
      const { within, beyond } = withinLimit(outermost(wanted), MOST_FORMATS);
      if (within.length > 0) {
        sheet = await readFormats(this.link, sheet, within, { defaultFont: outline.book.defaultFont, signal });
      }
      unread.push(...beyond.map((area) => ({ area, reason: FORMATS_LIMIT })));
      const before = this.sheets.find(({ id }) => id === settings.id);
      const now = withSettings(sheet, { ...settings, ...detailed.get(settings.id)?.fields });
      readings.set(settings.id, { ...reading, sheet: await keepUnchanged(before, now) });
    }
    const sheets = this.current;
    const unchanged = sheets.length === this.sheets.length && sheets.every((sheet, at) => sheet === this.sheets[at]);
    const snapshot = { ...outline.book, sheets: unchanged ? this.sheets : sheets, unread };
    this.snapshot = keepFields(this.snapshot, snapshot, "sheets");
    return this.snapshot;
  }

  /** Renames, names and tables send no event in the oldest Excel that we support, and some edits send none in any. */
  private noteChanges(outline: Outline): void {
    const before = this.outline;
    if (before && !sameJson(structureOf(before), structureOf(outline))) this.outdateAll();
    for (const { settings, used } of outline.sheets) {
      const known = before?.sheets.find((other) => other.settings.id === settings.id);
      if (!known || !sameJson([known.used, known.settings.objects], [used, settings.objects])) {
        this.outdate(settings.id, "cells");
      }
    }
    this.outline = outline;
  }

  private async sheetsToRead(outline: Outline, targets: readonly Area[], signal: AbortSignal | undefined) {
    const outdated = () => withDependents(this.current, outline.book.names, new Set(this.outdated.keys()));
    const known = await outdated();
    const areas = outline.sheets.flatMap(({ settings, used }) => {
      const reading = this.readings.get(settings.id);
      if (!reading || !used || known.has(settings.id)) return [];
      const isWhole = reading.unread.every(({ reason }) => reason !== BEYOND_LIMIT);
      const inUse = overlapOf(onSheet(targets, settings), [used]);
      // A change between the blocks counts too, unless looking there would cost more than the sheet itself.
      return isWhole && cellCount(inUse) <= MOST_FORMATS ? inUse : overlapOf(inUse, reading.blocks);
    });
    for (const id of await changedUnseen(this.link, this.current, areas, signal)) this.outdate(id, "cells");
    const upTo = this.changes;
    return { ids: await outdated(), upTo };
  }

  private async readCells(outline: Outline, targets: readonly Area[], signal: AbortSignal | undefined) {
    const { ids, upTo } = await this.sheetsToRead(outline, targets, signal);
    const kept = outline.sheets.flatMap(({ settings: { id } }) => (ids.has(id) ? [] : (this.readings.get(id) ?? [])));
    const room = MOST_CELLS - cellCount(kept.flatMap(({ blocks }) => blocks));
    const stale = outline.sheets.filter(({ settings }) => ids.has(settings.id));
    const read = await readSheets(this.link, stale, room, signal);
    const readings = new Map<string, SheetReading>();
    for (const { settings } of outline.sheets) {
      const [before, now] = [this.readings.get(settings.id), read.get(settings.id)];
      if (now) {
        const keepsFormats = !this.formatsOutdated.delete(settings.id) && before;
        readings.set(settings.id, keepsFormats ? { ...now, sheet: carryFormats(keepsFormats.sheet, now) } : now);
      } else if (before) readings.set(settings.id, before);
    }
    for (const [id, change] of this.outdated) if (change <= upTo) this.outdated.delete(id);
    this.readings = readings;
    return readings;
  }
}
