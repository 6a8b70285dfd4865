import { type Area, parseArea, quoteSheet } from "../../../formula/address.ts";
import { type Rect, rectOf } from "../../../formula/rect.ts";
import { cellAt, styleAt } from "../../../workbook/cells.ts";
import { commit, readTargets } from "../../../workbook/commit.ts";
import { type Content, differences, type Edit, type SetCells } from "../../../workbook/edit.ts";
import type { Format } from "../../../workbook/edits/format.ts";
import { requireSheet } from "../../../workbook/resolve.ts";
import type { Sheet } from "../../../workbook/snapshot.ts";
import type { StyleChange } from "../../../workbook/style.ts";
import { Transaction } from "../../../workbook/transaction.ts";
import type { Workbook } from "../../../workbook/workbook.ts";
import { gridOf } from "../ranges.ts";

/** A check found something else than it expected. The message quotes nothing but the scratch sheet. */
export class Mismatch extends Error {}

export function expectSame(found: unknown, expected: unknown): void {
  const [is, due] = [JSON.stringify(found), JSON.stringify(expected)];
  if (is !== due) throw new Mismatch(`expected ${due}, found ${is}`);
}

/** A sheet that checks may fill, through the same steps as any approved change. */
export class Scratch {
  constructor(
    readonly workbook: Workbook,
    readonly name: string,
  ) {}

  area(address: string): Area {
    const area = parseArea(address, this.name);
    if (!area) throw new Error(`${address} is no address.`);
    return area;
  }

  rect(address: string): Rect {
    return rectOf(this.area(address));
  }

  /** A reference with its sheet, for an address that has its own dollars. */
  reference(address: string): string {
    return `=${quoteSheet(this.name)}!${address}`;
  }

  /** Contents in reading order. */
  set(address: string, ...contents: (Content | null)[]): SetCells {
    const area = this.area(address);
    return { kind: "set_cells", area, cells: gridOf(area, () => contents.shift() ?? null) };
  }

  format(address: string, change: StyleChange): Format {
    return { kind: "format", area: this.area(address), change };
  }

  /** Gives the edits that undo it. */
  async change(...edits: Edit[]): Promise<Edit[]> {
    const transaction = new Transaction(await readTargets(this.workbook, edits), edits);
    await commit(this.workbook, transaction);
    return [...transaction.inverse];
  }

  /** Makes each edit and sees it read back, then undoes them all and sees that it no longer does. */
  async thereAndBack(...edits: Edit[]): Promise<void> {
    const isInPlace = async (edit: Edit) => differences(await readTargets(this.workbook, [edit]), edit).length === 0;
    const undoings: [Edit, Edit[]][] = [];
    for (const edit of edits) {
      undoings.unshift([edit, await this.change(edit)]);
      if (!(await isInPlace(edit))) throw new Mismatch(`${edit.kind} did not read back`);
    }
    for (const [edit, inverse] of undoings) {
      await this.change(...inverse);
      if (await isInPlace(edit)) throw new Mismatch(`${edit.kind} was not undone`);
    }
  }

  async sheet(address: string): Promise<Sheet> {
    const areas = [this.area(address)];
    return requireSheet(await this.workbook.read({ fresh: areas, formats: areas }), this.name);
  }

  /** The cells in reading order, each with the format that it shows. */
  async cells(address: string) {
    const sheet = await this.sheet(address);
    return gridOf(this.area(address), (row, column) => ({
      value: null,
      ...cellAt(sheet, row, column),
      style: styleAt(sheet, row, column),
    })).flat();
  }

  async values(address: string) {
    return (await this.cells(address)).map(({ value }) => value);
  }
}
