import { cachedByRows } from "../../workbook/cells.ts";
import { emptySheet, findSheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { Lost } from "../align/formulas.ts";

const valuesOf = cachedByRows(
  (rows): Sheet["rows"] =>
    new Map([...rows].map(([row, cells]) => [row, new Map([...cells].map(([at, { value }]) => [at, { value }]))])),
);

/**
 * Keeps the old values of deleted cells within reach of the old formulas that read them. Otherwise replacing one tax
 * rate by another would show as two large steps that nearly cancel: no tax at all, and then the new tax.
 */
export class Retired {
  private readonly aliases = new Map<string, string>();
  /** How many references have been sent here. */
  uses = 0;

  constructor(private readonly old: Snapshot) {}

  readonly refer: Lost = (reference, sheet) => {
    // No real sheet's name has a question mark.
    const alias = this.aliases.get(sheet) ?? `Old? ${this.aliases.size}`;
    this.aliases.set(sheet, alias);
    this.uses++;
    return { ...reference, sheet: alias };
  };

  get sheets(): Sheet[] {
    return [...this.aliases].flatMap(([name, alias]) => {
      const sheet = findSheet(this.old, name);
      return sheet ? { ...emptySheet(alias, alias), rows: valuesOf(sheet) } : [];
    });
  }
}
