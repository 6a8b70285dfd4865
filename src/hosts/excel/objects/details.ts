import { covers, type Rect, WHOLE_SHEET } from "../../../formula/rect.ts";
import type { Sheet, Unread } from "../../../workbook/snapshot.ts";
import type { ReadOptions } from "../../../workbook/workbook.ts";
import { unlessRefused } from "../failure.ts";
import { type Lack, lacking } from "../lacks.ts";
import type { Outline, SheetOutline } from "../outline.ts";
import type { Habit, Queries } from "../queries.ts";
import { onSheet, outermost } from "../ranges.ts";
import { readComments } from "./comments.ts";
import { readConditionalFormats } from "./conditional-formats.ts";
import { readFilter } from "./filters.ts";
import { readPage } from "./page.ts";
import { readPivot } from "./pivots.ts";
import { readChart } from "./read-charts.ts";
import { noticeShapes } from "./shapes.ts";
import { readTable } from "./tables.ts";
import { readValidations } from "./validations.ts";

export interface Details {
  readonly fields: Pick<
    Sheet,
    "conditionalFormats" | "validations" | "comments" | "filter" | "page" | "tables" | "objects"
  >;
  readonly unread: readonly Unread[];
  /** Where validation was looked for. */
  readonly searched: readonly Rect[];
}

/** A search of the whole grid has been reported to hang Excel. */
function searchedOn({ settings, formatted }: SheetOutline, { formats = [] }: ReadOptions): Rect[] {
  const asked = onSheet(formats, settings).filter((area) => !covers(area, WHOLE_SHEET));
  return outermost([...(formatted ? [formatted] : []), ...asked]);
}

/** Each kind fails alone. */
async function readSheet(
  questions: Queries,
  outline: SheetOutline,
  options: ReadOptions,
  lostRules: Set<string>,
): Promise<Details> {
  const { id, name, ...listed } = outline.settings;
  const [searched, lacks] = [searchedOn(outline, options), new Set<Lack>()];
  async function or<Answer>(lack: Lack, question: Promise<Answer | null>, otherwise: Answer): Promise<Answer> {
    const read = await unlessRefused(question.then((answer) => ({ answer })));
    if (read && read.answer !== null) return read.answer;
    lacks.add(lack);
    return otherwise;
  }
  const [shapes, formats, validations, comments, filter, page, tables, objects] = await Promise.all([
    noticeShapes(questions, outline.settings),
    or("conditionalFormats", readConditionalFormats(questions, id, lostRules), []),
    // Excel does not search a protected sheet.
    or("validations", listed.protected ? Promise.resolve(null) : readValidations(questions, id, searched), []),
    or("comments", readComments(questions, id), []),
    or("filter", readFilter(questions, id), undefined),
    or("page", readPage(questions, id), undefined),
    Promise.all(listed.tables.map((table) => or("tableLooks", readTable(questions, id, table), table))),
    Promise.all(
      listed.objects.map((object) =>
        object.kind === "chart" ? readChart(questions, id, object.name) : readPivot(questions, id, object),
      ),
    ),
  ]);
  if (formats.some(({ format }) => !format)) lacks.add("someConditionalFormats");
  return {
    fields: {
      conditionalFormats: formats.flatMap(({ format }) => format ?? []),
      validations,
      comments: comments.map(({ comment }) => comment),
      ...(filter && { filter }),
      ...(page && { page }),
      tables,
      objects,
    },
    unread: [...[...lacks].sort().map((lack) => lacking(lack, name)), ...shapes],
    searched,
  };
}

const settingsOf = ({ sheets }: Outline) => JSON.stringify(sheets.map(({ settings }) => settings));
const keyOf = (outline: Outline, options: ReadOptions) =>
  JSON.stringify([settingsOf(outline), outline.sheets.map((sheet) => searchedOn(sheet, options))]);

/** Keeps the rules and objects of every sheet, from when they are first asked for until they may have changed. */
export class DetailsCache {
  private known:
    | { readonly settings: string; readonly changes: number; readonly bySheet: Map<string, Details> }
    | undefined;
  private changes = 0;
  private readonly lostRules = new Set<string>();
  private readonly habit: Habit = new Map();

  outdate(): void {
    this.changes++;
    this.lostRules.clear();
  }

  private holds(outline: Outline): boolean {
    return this.known?.settings === settingsOf(outline) && this.known.changes === this.changes;
  }

  private isDue(outline: Outline, options: ReadOptions): boolean {
    const wasSearched = (sheet: SheetOutline) => {
      const searched = this.known?.bySheet.get(sheet.settings.id)?.searched ?? [];
      return searchedOn(sheet, options).every((rect) => searched.some((other) => covers(other, rect)));
    };
    return !!options.details && (!!options.fresh || !this.holds(outline) || !outline.sheets.every(wasSearched));
  }

  /** Starts on the outline as it was, to share the round trip that asks for it again. */
  prepare(questions: Queries, outline: Outline, options: ReadOptions): void {
    if (this.isDue(outline, options))
      questions.prepare(keyOf(outline, options), () => this.readAll(questions, outline, options));
  }

  private async readAll(questions: Queries, { sheets }: Outline, options: ReadOptions) {
    const following = questions.following(this.habit);
    const read = sheets.map(
      async (sheet) => [sheet.settings.id, await readSheet(following, sheet, options, this.lostRules)] as const,
    );
    return new Map(await Promise.all(read));
  }

  /** By sheet id. Empty when they are neither known nor wanted. */
  async read(questions: Queries, outline: Outline, options: ReadOptions): Promise<Map<string, Details>> {
    if (this.isDue(outline, options)) {
      const { changes } = this;
      const bySheet = await questions.once(keyOf(outline, options), () => this.readAll(questions, outline, options));
      this.known = { settings: settingsOf(outline), changes, bySheet };
    } else if (!this.holds(outline)) this.known = undefined;
    return this.known?.bySheet ?? new Map();
  }
}
