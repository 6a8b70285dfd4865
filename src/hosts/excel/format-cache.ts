import { formatRect } from "../../formula/address.ts";
import { covers, type Rect, rectOf, WHOLE_SHEET } from "../../formula/rect.ts";
import type { Unread } from "../../workbook/snapshot.ts";
import type { ReadOptions } from "../../workbook/workbook.ts";
import { cellCount, withinLimit } from "./blocks.ts";
import type { Readings } from "./cell-cache.ts";
import { unlessRefused } from "./failure.ts";
import { lacking } from "./lacks.ts";
import { askMerges, withMerges } from "./merges.ts";
import type { Outline } from "./outline.ts";
import type { Queries } from "./queries.ts";
import { readQuietly, type Wanted } from "./quiet-formats.ts";
import { onSheet, outermost } from "./ranges.ts";
import { cellProperties, clipToUsed, FORMATS_LIMIT, MOST_FORMATS, withFormats } from "./read-formats.ts";
import { RUNS_API } from "./rich-text.ts";
import { isForChange, keepsUndo } from "./undo-history.ts";

function areasWanted(outline: Outline, readings: Readings, { formats = [], everySheet }: ReadOptions) {
  const unread: Unread[] = [];
  const sized = outline.sheets.flatMap((sheet) => {
    const reading = readings.get(sheet.settings.id);
    return reading ? [{ ...sheet, reading, cells: cellCount(reading.blocks) }] : [];
  });
  let room = everySheet ? MOST_FORMATS : -1;
  const wanted = sized
    .sort((a, b) => a.cells - b.cells)
    .flatMap(({ settings, formatted, reading, cells }): Wanted[] => {
      room -= cells;
      const all = room >= 0 ? [{ sheet: settings.name, ...WHOLE_SHEET }] : [];
      const areas = [
        ...onSheet(formats, settings).flatMap((area) => clipToUsed(area, reading.blocks, formatted)),
        ...all.flatMap((area) => clipToUsed(area, reading.blocks).slice(0, -1)),
      ];
      const { within, beyond } = withinLimit(outermost(areas), MOST_FORMATS);
      unread.push(...beyond.map((area) => ({ area, reason: FORMATS_LIMIT, what: "formats" })));
      return within.map((area) => ({ reading, area }));
    });
  return { wanted, unread };
}

function exactQuestions(questions: Queries, { reading: { sheet }, area }: Wanted) {
  const place = `${sheet.id} ${formatRect(area)}`;
  return {
    formats: [
      `formats ${place}`,
      () => questions.askCells(sheet.id, area, cellProperties(questions.supports(RUNS_API))),
    ],
    merges: [`merges ${place}`, () => askMerges(questions, sheet.id, area)],
  } as const;
}

/** Reads the formats that a read asks for, and remembers those that were too varied to read quietly. */
export class FormatCache {
  private readonly tooVaried = new Map<string, Rect[]>();

  outdate(id: string): void {
    this.tooVaried.delete(id);
  }

  /** Starts the questions that `read` will ask unless the outline has changed, to share its round trip. */
  prepare(questions: Queries, outline: Outline, readings: Readings, options: ReadOptions): void {
    for (const one of isForChange(options) ? areasWanted(outline, readings, options).wanted : [])
      for (const [key, ask] of Object.values(exactQuestions(questions, one))) questions.prepare(key, ask);
  }

  async read(questions: Queries, outline: Outline, before: Readings, options: ReadOptions) {
    const isExact = isForChange(options);
    const { wanted: all, unread } = areasWanted(outline, before, options);
    const isKnown = ({ reading: { sheet }, area }: Wanted) =>
      [...(sheet.formatsRead ?? []), ...(options.everySheet ? (this.tooVaried.get(sheet.id) ?? []) : [])].some((rect) =>
        covers(rect, area),
      );
    const wanted = options.fresh ? all : all.filter((one) => !isKnown(one));
    const asked = wanted.map((one) => exactQuestions(questions, one));
    const asksMerges = isExact || keepsUndo(questions);
    const askFormats = async () => {
      const exact = await Promise.all(asked.map(({ formats }) => isExact && unlessRefused(questions.once(...formats))));
      const quiet = await readQuietly(
        questions,
        wanted.filter((_, index) => !exact[index]),
      );
      return exact.map((pieces) => pieces || quiet.splice(0, 1));
    };
    const [formats, merges] = await Promise.all([
      askFormats(),
      Promise.all(asked.map((one) => (asksMerges ? unlessRefused(questions.once(...one.merges)) : undefined))),
    ]);
    const readings = new Map(before);
    for (const [index, { reading, area }] of wanted.entries()) {
      const { id } = reading.sheet;
      let sheet = readings.get(id)?.sheet ?? reading.sheet;
      const [pieces = [], found] = [formats[index], merges[index]];
      for (const piece of pieces)
        if (typeof piece === "object") sheet = await withFormats(sheet, piece, outline.book.defaultFont);
      const failure = pieces.find((piece) => typeof piece === "string");
      if (failure === "too varied") this.tooVaried.set(id, [...(this.tooVaried.get(id) ?? []), area]);
      if (failure === "refused" || (failure && isExact)) unread.push(lacking("formats", area.sheet, area));
      if (!failure) sheet = { ...sheet, formatsRead: outermost([...(sheet.formatsRead ?? []), rectOf(area)]) };
      if (isExact && pieces.some((piece) => typeof piece === "string" || !piece.hasExtras))
        unread.push(lacking("links", area.sheet, area));
      if (found) sheet = { ...sheet, merges: withMerges(sheet.merges, area, found) };
      else if (isExact) unread.push(lacking("merges", area.sheet, area));
      readings.set(id, { ...reading, sheet });
    }
    return { readings, unread };
  }
}
