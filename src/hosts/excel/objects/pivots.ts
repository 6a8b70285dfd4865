import { rectAt } from "../../../formula/rect.ts";
import type { SetPivot } from "../../../workbook/edits/objects.ts";
import type { Pivot, PivotLayout } from "../../../workbook/objects.ts";
import { unlessRefused } from "../failure.ts";
import type { Queries } from "../queries.ts";
import { rangeOn } from "../ranges.ts";
import { AGGREGATIONS, asFormula, fromExcel } from "../vocabulary.ts";
import type { Writer } from "../writer.ts";
import { areaIn } from "./write-charts.ts";

function queueLayout(pivot: Excel.PivotTable): () => PivotLayout | undefined {
  const data = pivot.getDataSourceString();
  const [rows, columns] = [pivot.rowHierarchies.load("items/name"), pivot.columnHierarchies.load("items/name")];
  const measures = pivot.dataHierarchies.load("items/summarizeBy,items/field/name");
  return () => {
    const values = measures.items.flatMap(({ field, summarizeBy }) => {
      const summary = fromExcel(AGGREGATIONS, summarizeBy);
      return summary ? [{ field: field.name, summary }] : [];
    });
    if (!data.value || values.length < measures.items.length) return undefined;
    const namesIn = ({ items }: Excel.RowColumnPivotHierarchyCollection) => items.map(({ name }) => name);
    return { data: asFormula(data.value), rows: namesIn(rows), columns: namesIn(columns), values };
  };
}

/** Filters, sorting, grouping and formats are not modelled, so any pivot table is partial. */
export async function readPivot(questions: Queries, sheet: string, pivot: Pivot): Promise<Pivot> {
  const layout =
    questions.supports("1.15") &&
    (await unlessRefused(
      questions.ask(sheet, ({ pivotTables }) => queueLayout(pivotTables.getItem(pivot.name)), `layout ${pivot.name}`),
    ));
  return { ...pivot, ...(layout && { layout }), partial: true };
}

function dataFor(workbook: Excel.Workbook, data: string): Excel.Range | Excel.Table {
  const area = areaIn(data);
  return area ? rangeOn(workbook.worksheets.getItem(area.sheet), area) : workbook.tables.getItem(data.slice(1));
}

export async function setPivot(writer: Writer, { name, pivot }: SetPivot): Promise<void> {
  // Only an inverse asks for one that was read without these. Whatever is there is better kept.
  if (pivot && !(pivot.layout && pivot.rect)) return;
  const exists = await writer.ask(({ pivotTables }) => {
    const found = pivotTables.getItemOrNullObject(name).load("name");
    return () => !found.isNullObject;
  });
  await writer.step(`${pivot ? "make" : "delete"} the pivot table ${name}`, (sheet, workbook) => {
    if (exists) sheet.pivotTables.getItem(name).delete();
    if (!pivot?.layout || !pivot.rect) return;
    const { data, rows, columns, values } = pivot.layout;
    const corner = rangeOn(sheet, rectAt({ row: pivot.rect.top, column: pivot.rect.left }));
    const made = sheet.pivotTables.add(name, dataFor(workbook, data), corner);
    for (const field of rows) made.rowHierarchies.add(made.hierarchies.getItem(field));
    for (const field of columns) made.columnHierarchies.add(made.hierarchies.getItem(field));
    for (const { field, summary } of values) {
      made.dataHierarchies.add(made.hierarchies.getItem(field)).summarizeBy = AGGREGATIONS[summary];
    }
  });
}
