import type { Move } from "../../workbook/moves.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";

/** The sheets' names by their ids, as last seen. Excel sends no event for a rename, so this is how one shows. */
export class SheetNames {
  private names = new Map<string, string>();

  of(id: string): string | undefined {
    return this.names.get(id);
  }

  /** The deletions and renames that lead to this snapshot from the last one. */
  update({ sheets }: Snapshot): Move[] {
    const old = [...this.names];
    // A new sheet that could not be read back has no id.
    this.names = new Map(sheets.flatMap(({ id, name }) => (id ? [[id, name]] : [])));
    const removals = old.flatMap(([id, sheet]): Move[] =>
      this.names.has(id) ? [] : [{ kind: "remove_sheet", sheet }],
    );
    const renames = old.flatMap(([id, sheet]) => {
      const name = this.names.get(id) ?? sheet;
      return name === sheet ? [] : { kind: "rename_sheet" as const, sheet, name };
    });
    if (renames.length < 2) return [...removals, ...renames];
    // Two sheets may have traded names, so each goes by way of one that no sheet can have.
    return [
      ...removals,
      ...renames.map((rename, index) => ({ ...rename, name: `?${index}` })),
      ...renames.map((rename, index) => ({ ...rename, sheet: `?${index}` })),
    ];
  }
}
