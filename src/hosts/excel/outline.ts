import { heightOf, LAST_COLUMN, LAST_ROW, type Rect, widthOf } from "../../formula/rect.ts";
import type { SheetObject } from "../../workbook/objects.ts";
import {
  emptySnapshot,
  type Sheet,
  type Snapshot,
  type Span,
  type Table,
  type Unread,
} from "../../workbook/snapshot.ts";
import {
  type ListedSheet,
  queueCalculation,
  queueDefaultFont,
  queueIsCalculating,
  queuePivots,
  queuePrecision,
  queueSheets,
  queueTables,
} from "./catalogue.ts";
import { unlessRefused } from "./failure.ts";
import { type Lack, lacking } from "./lacks.ts";
import { readNames, untranslatedEntries } from "./objects/names.ts";
import { readParts } from "./parts.ts";
import { type Queries, queueItemNames } from "./queries.ts";
import { queueRect } from "./ranges.ts";

export interface SheetOutline {
  readonly settings: ListedSheet & Pick<Sheet, "tables" | "objects" | "frozen" | "gridlines">;
  /** Around every value and formula. Null if Excel would not say. */
  readonly used: Rect | undefined | null;
  /** Around every format too. */
  readonly formatted: Rect | undefined;
}

/** All of a workbook but its cells. Much of it changes with no event, so each read asks for it again. */
export interface Outline {
  readonly book: Omit<Snapshot, "sheets" | "unread" | "date1904">;
  readonly sheets: readonly SheetOutline[];
  readonly isCalculating: boolean;
  readonly unread: readonly Unread[];
}

/** The last answer to each question that Excel may refuse for a while, as when another workbook has the focus. */
export type LastAnswers = Map<string, unknown>;

function frozenSpan(pane: Rect): Span {
  return {
    rows: pane.bottom === LAST_ROW ? 0 : heightOf(pane),
    columns: pane.right === LAST_COLUMN ? 0 : widthOf(pane),
  };
}

async function readTables(questions: Queries): Promise<(Table & { readonly sheetId: string })[]> {
  const read = (await questions.askBook(queueTables, "tables")).map(async (listed) => {
    const { rect, columns } = await questions.askBook(({ workbook }) => {
      const table = workbook.tables.getItem(listed.name);
      const [place, list] = [queueRect(table.getRange()), table.columns.load("items/name")];
      return () => ({ rect: place(), columns: list.items.map(({ name }) => name) });
    }, `table ${listed.name}`);
    return rect ? [{ ...listed, rect, columns }] : [];
  });
  return (await Promise.all(read)).flat();
}

async function readObjects(questions: Queries, sheets: readonly ListedSheet[]) {
  const [charts, pivots] = await Promise.all([
    questions.askEach(sheets, "charts", (sheet) => queueItemNames(sheet.charts)),
    questions.askBook(queuePivots, "pivots"),
  ]);
  const placed = pivots.map(async ({ name, sheetId }) => {
    const queue = ({ pivotTables }: Excel.Worksheet) => queueRect(pivotTables.getItem(name).layout.getRange());
    // An empty pivot table has no range to give.
    const rect = await unlessRefused(questions.ask(sheetId, queue, `pivot ${name}`));
    return { sheetId, object: { kind: "pivot", name, ...(rect && { rect }) } satisfies SheetObject };
  });
  const found = await Promise.all(placed);
  const objectsOn = (id: string): SheetObject[] => [
    ...(charts.get(id) ?? []).map((name) => ({ kind: "chart" as const, name })),
    ...found.filter(({ sheetId }) => sheetId === id).map(({ object }) => object),
  ];
  return new Map(sheets.map(({ id }) => [id, objectsOn(id)]));
}

function queueExtents(sheet: Excel.Worksheet) {
  const [used, formatted] = [true, false].map((valuesOnly) => queueRect(sheet.getUsedRangeOrNullObject(valuesOnly)));
  return () => ({ used: used?.(), formatted: formatted?.() });
}

function queueView(sheet: Excel.Worksheet) {
  const pane = queueRect(sheet.load("showGridlines").freezePanes.getLocationOrNullObject());
  return () => {
    const rect = pane();
    return { gridlines: sheet.showGridlines, ...(rect && { frozen: frozenSpan(rect) }) };
  };
}

export async function readOutline(questions: Queries, last: LastAnswers): Promise<Outline> {
  const lacks = new Set<Lack>();
  async function orLast<Answer>(lack: Lack, question: Promise<Answer>): Promise<Answer | undefined> {
    const answer = (await unlessRefused(question)) ?? (last.get(lack) as Answer | undefined);
    if (answer === undefined) lacks.add(lack);
    last.set(lack, answer);
    return answer;
  }
  const askSheets = () => questions.askBook(queueSheets, "sheets");
  const listed = unlessRefused(askSheets()).then((answer) => answer ?? askSheets());
  const withSheets = <Answer>(ask: (sheets: readonly ListedSheet[]) => Promise<Answer>) =>
    listed.then(({ sheets }) => ask(sheets));
  const extentsOf = ({ id }: ListedSheet) => unlessRefused(questions.ask(id, queueExtents, "extents"));
  const [
    { name, sheets },
    extents,
    views,
    objects,
    tables,
    names,
    parts,
    calculation,
    defaultFont,
    isCalculating,
    isRounded,
  ] = await Promise.all([
    listed,
    withSheets((all) => Promise.all(all.map(async (sheet) => (await extentsOf(sheet)) ?? extentsOf(sheet)))),
    orLast(
      "view",
      withSheets((all) => questions.askEach(all, "views", queueView)),
    ),
    orLast(
      "objects",
      withSheets((all) => readObjects(questions, all)),
    ),
    orLast("tables", readTables(questions)),
    readNames(
      questions,
      withSheets(async (all) => all),
      last,
    ),
    orLast("parts", readParts(questions)),
    orLast("calculation", questions.askBook(queueCalculation, "calculation")),
    orLast("defaultFont", questions.askBook(queueDefaultFont, "default font")),
    unlessRefused(questions.askBook(queueIsCalculating, "calculating")),
    unlessRefused(questions.askBook(queuePrecision, "precision")),
  ]);
  if (!names.isWhole) lacks.add("names");
  const first = sheets[0]?.name ?? "";
  const places = (lack: Lack) => (lack === "view" || lack === "objects" ? sheets.map((sheet) => sheet.name) : [first]);
  const usual = emptySnapshot(name);
  return {
    book: {
      name,
      names: names.names,
      parts: parts ?? {},
      calculation: calculation ?? usual.calculation,
      defaultFont: defaultFont ?? usual.defaultFont,
      ...(isRounded && { precisionAsDisplayed: true }),
    },
    sheets: sheets.map((sheet, index) => ({
      settings: {
        ...sheet,
        gridlines: true,
        ...views?.get(sheet.id),
        tables: (tables ?? []).filter(({ sheetId }) => sheetId === sheet.id).map(({ sheetId: _, ...table }) => table),
        objects: objects?.get(sheet.id) ?? [],
      },
      ...(extents[index] ?? { used: null, formatted: undefined }),
    })),
    isCalculating: isCalculating === true,
    unread: [
      ...[...lacks].sort().flatMap((lack) => places(lack).map((sheet) => lacking(lack, sheet))),
      ...untranslatedEntries(names.untranslated, first),
    ],
  };
}
