import type { Area, CellAddress } from "../../formula/address.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { SheetPair } from "./sheet-pair.ts";

/** Which sheet, row and column of the new version each of the old one's is. */
export class Alignment {
  private readonly byOldName: ReadonlyMap<string, SheetPair>;
  private readonly byNewName: ReadonlyMap<string, SheetPair>;

  /** @param pairs in the new order */
  constructor(
    readonly old: Snapshot,
    readonly now: Snapshot,
    readonly pairs: readonly SheetPair[],
  ) {
    this.byOldName = new Map(this.pairs.map((pair) => [pair.old.name.toLowerCase(), pair]));
    this.byNewName = new Map(this.pairs.map((pair) => [pair.now.name.toLowerCase(), pair]));
  }

  ofOld(sheet: string): SheetPair | undefined {
    return this.byOldName.get(sheet.toLowerCase());
  }

  ofNew(sheet: string): SheetPair | undefined {
    return this.byNewName.get(sheet.toLowerCase());
  }

  follow({ sheet, row, column }: CellAddress): CellAddress | undefined {
    const pair = this.ofOld(sheet);
    const place = pair?.follow(row, column);
    return pair && place && { sheet: pair.now.name, ...place };
  }

  origin({ sheet, row, column }: CellAddress): CellAddress | undefined {
    const pair = this.ofNew(sheet);
    const place = pair?.origin(row, column);
    return pair && place && { sheet: pair.old.name, ...place };
  }

  followArea(area: Area): Area | undefined {
    const pair = this.ofOld(area.sheet);
    const rect = pair?.followRect(area);
    return pair && rect && { sheet: pair.now.name, ...rect };
  }
}
