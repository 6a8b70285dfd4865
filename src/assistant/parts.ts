import { atom } from "nanostores";
import type { Gate } from "../agent/gate/gate.ts";
import type { SetPart } from "../workbook/edit.ts";
import { memoryEdit } from "../workbook/memory.ts";
import { MEMORY_PART } from "../workbook/part-names.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import { pinnedOutputs } from "../workbook/stored-list.ts";
import { Transaction } from "../workbook/transaction.ts";
import type { WorkbookReader } from "../workbook/workbook.ts";
import type { Notes } from "./assistant.ts";

/** The documents that Crossfoot keeps in the workbook, as the user sees and edits them. */
export class Parts implements Notes {
  readonly all = atom<Snapshot["parts"]>({});
  readonly memory = atom("");
  readonly pinnedOutputs = atom<readonly string[]>([]);

  constructor(
    private readonly workbook: WorkbookReader,
    private readonly gate: Gate,
  ) {}

  show(snapshot: Snapshot): void {
    if (JSON.stringify(snapshot.parts) === JSON.stringify(this.all.get())) return;
    this.all.set(snapshot.parts);
    this.memory.set(snapshot.parts[MEMORY_PART] ?? "");
    this.pinnedOutputs.set(pinnedOutputs.read(snapshot));
  }

  /** The user's own edit. It is journalled like any change, but belongs to no run. */
  async save(title: string, editsFor: (snapshot: Snapshot) => readonly SetPart[]): Promise<void> {
    await this.gate.asUser(async (journal) => {
      const before = await this.workbook.read();
      await journal.apply(new Transaction(before, editsFor(before)), { run: "", title });
    });
  }

  saveMemory = (text: string): Promise<void> => this.save("Edit the workbook's memory", () => [memoryEdit(text)]);

  setPinned = (cell: string, pinned: boolean): Promise<void> =>
    this.save(`${pinned ? "Pin" : "Unpin"} ${cell}`, (snapshot) => {
      const others = pinnedOutputs.read(snapshot).filter((other) => other !== cell);
      return [pinnedOutputs.write(snapshot, pinned ? [...others, cell] : others)];
    });
}
