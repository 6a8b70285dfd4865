import { sameName } from "../../../formula/address.ts";
import { BROKEN } from "../../../formula/follow.ts";
import { mapTableReferences } from "../../../formula/follow-tables.ts";
import type { Snapshot, Table } from "../../../workbook/snapshot.ts";
import { shownFormula } from "../formulas/shown.ts";
import { storedFormula } from "../formulas/stored.ts";
import type { XmlElement } from "../xml/element.ts";
import { decodeText, encodeText } from "../xml/escape.ts";
import type { Saving } from "./saving.ts";

/** Marks a table's new name until all are renamed, since another may have had it. */
const RENAMED = ".renamed_by_crossfoot";

const tablesOf = ({ sheets }: Snapshot): Table[] => sheets.flatMap(({ tables }) => tables);

/** The formula with a table of the opened file, and its columns, called as they are now. */
function followTable(formula: string, { name, source }: Table, isInside: boolean, { saved, now }: Saving): string {
  const [old, table] = [saved, now].map((snapshot) => tablesOf(snapshot).find((other) => other.source === source));
  return mapTableReferences(formula, name, isInside, (reference) => {
    if (!old || !table) return BROKEN;
    const columns = reference.columns.flatMap(
      (column) => table.columns[old.columns.findIndex((other) => sameName(other, column))] ?? [],
    );
    if (columns.length < reference.columns.length) return BROKEN;
    const isSame = table.name === name && columns.every((column, index) => column === reference.columns[index]);
    return isSame ? undefined : { ...reference, columns, table: table.name + RENAMED };
  });
}

/** A table keeps its own copy of a column's formula, for new rows. One that refers to what has gone is dropped. */
export function writeColumnFormulas(root: XmlElement, table: Table, saving: Saving): void {
  for (const column of root.descendants("tableColumn")) {
    const entry = column.child("calculatedColumnFormula");
    if (!entry) continue;
    const formula = shownFormula(decodeText(entry.text));
    const followed = tablesOf(saving.opened)
      .reduce((text, other) => followTable(text, other, other.source === table.source, saving), formula)
      .replaceAll(RENAMED, "");
    if (followed === formula) continue;
    if (followed.includes(BROKEN)) column.remove(entry);
    else entry.setContent(encodeText(storedFormula(followed, { snapshot: saving.now, table: table.name })));
  }
}
