import { WHOLE_SHEET } from "../../../formula/rect.ts";
import type { Sheet, Snapshot } from "../../../workbook/snapshot.ts";
import type { ReadOptions } from "../../../workbook/workbook.ts";
import type { Link } from "../link.ts";
import type { SheetOutline } from "../outline.ts";
import { Queries } from "../queries.ts";
import { readComments } from "./comments.ts";
import { readConditionalFormats } from "./conditional-formats.ts";
import { readFilter } from "./filters.ts";
import { readPivot } from "./pivots.ts";
import { readChart } from "./read-charts.ts";
import { readTable } from "./tables.ts";
import { readValidations } from "./validations.ts";

const VALIDATION_UNREAD = "its data validation, which Excel does not list on a protected or very varied sheet";

export interface Details {
  readonly fields: Pick<Sheet, "conditionalFormats" | "validations" | "comments" | "filter" | "tables" | "objects">;
  readonly unread: Snapshot["unread"];
}

async function readSheet(questions: Queries, { id, name, ...listed }: SheetOutline["settings"]): Promise<Details> {
  const [formats, validations, comments, filter, tables, objects] = await Promise.all([
    readConditionalFormats(questions, id),
    readValidations(questions, id),
    readComments(questions, id),
    readFilter(questions, id),
    Promise.all(listed.tables.map((table) => readTable(questions, id, table))),
    Promise.all(
      listed.objects.map((object) =>
        object.kind === "chart" ? readChart(questions, id, object.name) : readPivot(questions, id, object),
      ),
    ),
  ]);
  return {
    fields: {
      conditionalFormats: formats.map(({ format }) => format),
      validations: validations ?? [],
      comments: comments.map(({ comment }) => comment),
      ...(filter && { filter }),
      tables,
      objects,
    },
    unread: validations ? [] : [{ area: { sheet: name, ...WHOLE_SHEET }, reason: VALIDATION_UNREAD }],
  };
}

/** Keeps the rules and objects of every sheet, from when they are first asked for until they may have changed. */
export class DetailsCache {
  private known:
    | { readonly outline: string; readonly changes: number; readonly bySheet: Map<string, Details> }
    | undefined;
  private changes = 0;

  constructor(private readonly link: Link) {}

  outdate(): void {
    this.changes++;
  }

  /** By sheet id. Empty when they are neither known nor wanted. */
  async read(sheets: readonly SheetOutline[], { fresh, details, signal }: ReadOptions): Promise<Map<string, Details>> {
    const [outline, changes] = [JSON.stringify(sheets.map(({ settings }) => settings)), this.changes];
    if (this.known?.outline !== outline || this.known.changes !== changes) this.known = undefined;
    if (details && (fresh || !this.known)) {
      const questions = new Queries(this.link, signal);
      const read = sheets.map(async ({ settings }) => [settings.id, await readSheet(questions, settings)] as const);
      this.known = { outline, changes, bySheet: new Map(await Promise.all(read)) };
    }
    return this.known?.bySheet ?? new Map();
  }
}
