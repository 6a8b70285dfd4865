import { ExcelFailure } from "../failure.ts";
import { type Link, noResult } from "../link.ts";
import type { Scratch } from "./scratch.ts";

/** Bare Office.js on the scratch sheet, without the host's defences. */
export class Bench {
  constructor(
    readonly link: Link,
    readonly scratch: Scratch,
  ) {}

  ask<Answer>(address: string, queue: (range: Excel.Range, sheet: Excel.Worksheet) => () => Answer): Promise<Answer> {
    return this.link.batch(({ workbook }) => {
      const sheet = workbook.worksheets.getItem(this.scratch.name);
      return queue(sheet.getRange(address), sheet);
    });
  }

  /** Gives "accepted", or the code of Excel's refusal. */
  async attempt(address: string, act: (range: Excel.Range, sheet: Excel.Worksheet) => void): Promise<string> {
    try {
      await this.ask(address, (range, sheet) => {
        act(range, sheet);
        return noResult;
      });
      return "accepted";
    } catch (error) {
      if (error instanceof ExcelFailure) return error.code;
      throw error;
    }
  }

  enter(address: string, ...rows: (string | number)[][]): Promise<string> {
    return this.attempt(address, (range) => range.set({ formulas: rows }));
  }

  read(address: string, property: "values" | "formulas" | "valueTypes"): Promise<unknown[]> {
    return this.ask(address, (range) => {
      range.load(property);
      return () => range[property].flat();
    });
  }

  async format(address: string, options: Excel.CellPropertiesFormatLoadOptions) {
    return this.ask(address, (range) => {
      const properties = range.getCellProperties({ format: options });
      return () => properties.value.flat().map(({ format }) => format);
    });
  }
}
