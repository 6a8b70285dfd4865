import { formatRect, sameName } from "../../../formula/address.ts";
import type { SetTable } from "../../../workbook/edits/tables.ts";
import { sameData } from "../../../workbook/same-data.ts";
import type { Table } from "../../../workbook/snapshot.ts";
import { type Queries, queueItemNames } from "../queries.ts";
import { queueRect, rangeOn } from "../ranges.ts";
import { parseSource } from "../vocabulary.ts";
import type { Writer } from "../writer.ts";
import { criteriaOf, queueColumnFilters } from "./filters.ts";

const LOOK = ["style", "showBandedRows", "showBandedColumns", "highlightFirstColumn", "highlightLastColumn"] as const;
type Look = Pick<Excel.Table, (typeof LOOK)[number]>;

async function readFilters(questions: Queries, sheet: string, name: string) {
  const hasButtons = await questions.ask(
    sheet,
    ({ tables }) => {
      const table = tables.getItem(name).load("showFilterButton");
      return () => table.showFilterButton;
    },
    `buttons ${name}`,
  );
  const queue = ({ tables }: Excel.Worksheet) => queueColumnFilters(tables.getItem(name).autoFilter);
  return hasButtons ? questions.ask(sheet, queue, `filters ${name}`) : [];
}

/** The table with its filters, and its look for an inverse to hand back. */
export async function readTable(questions: Queries, sheet: string, table: Table): Promise<Table> {
  const [filters, source] = await Promise.all([
    readFilters(questions, sheet, table.name),
    questions.ask(
      sheet,
      ({ tables }) => {
        const found = tables.getItem(table.name).load([...LOOK]);
        return () => JSON.stringify(Object.fromEntries(LOOK.map((key) => [key, found[key]])));
      },
      `look ${table.name}`,
    ),
  ]);
  // Office.js makes a header or totals row only by moving cells out of its way.
  const partial = !table.hasHeader || table.hasTotals;
  return { ...table, ...(filters.length > 0 && { filters }), source, ...(partial && { partial }) };
}

const queueNames = ({ tables }: Excel.Worksheet) => queueItemNames(tables);

async function removeTable(writer: Writer, name: string): Promise<void> {
  await writer.step(`turn the table ${name} into a range`, ({ tables }) => {
    const table = tables.getItem(name);
    // Otherwise its banding would stay, as the cells' own formats.
    table.style = "";
    table.convertToRange();
  });
}

async function addTable(writer: Writer, table: Table, others: readonly string[]): Promise<void> {
  const rect = { ...table.rect, bottom: table.rect.bottom - (table.hasTotals ? 1 : 0) };
  await writer.makeOrDiscard(
    () =>
      writer.step(`make the table ${table.name}`, (sheet) => {
        sheet.tables.add(rangeOn(sheet, rect), true).name = table.name;
      }),
    async () => {
      for (const name of await writer.ask(queueNames)) if (!others.includes(name)) await removeTable(writer, name);
    },
  );
}

/** The name changes first, since the inverse knows the table by its new one. */
async function changeTable(writer: Writer, name: string, table: Table): Promise<void> {
  const rect = await writer.ask(({ tables }) => queueRect(tables.getItem(name).getRange()));
  await writer.step(`change the table ${name}`, (sheet) => {
    if (name !== table.name) sheet.tables.getItem(name).name = table.name;
    if (rect && formatRect(rect) !== formatRect(table.rect))
      sheet.tables.getItem(table.name).resize(rangeOn(sheet, table.rect));
  });
}

async function setFiltersAndLook(writer: Writer, sheetName: string, { name, filters = [], source }: Table) {
  const current = await readFilters(writer.questions, sheetName, name);
  await writer.step(`change the table ${name}`, ({ tables }) => {
    const table = tables.getItem(name);
    const look = parseSource<Look>(source);
    if (look.style !== undefined) table.set(look);
    if (sameData(current, filters) && !filters.some(({ partial }) => partial)) return;
    table.clearFilters();
    for (const column of filters) {
      const criteria = criteriaOf(column);
      if (criteria) table.columns.getItemAt(column.offset).filter.apply(criteria);
    }
  });
}

export async function setTable(writer: Writer, { sheet, name, table }: SetTable): Promise<void> {
  const names = await writer.ask(queueNames);
  const find = (wanted: string | undefined) => names.find((other) => sameName(other, wanted ?? ""));
  const existing = find(name) ?? find(table?.name);
  if (!table) return existing === undefined ? undefined : removeTable(writer, existing);
  if (existing !== undefined) await changeTable(writer, existing, table);
  else if (table.hasHeader) await addTable(writer, table, names);
  // Only an inverse asks for one without a header, and `irreversible` has said that it would not come back.
  else return;
  await setFiltersAndLook(writer, sheet, table);
}
