import { noop } from "es-toolkit";
import { atom, computed } from "nanostores";
import type { Gate } from "../agent/gate/gate.ts";
import { describeLock, type Lock, locksOf } from "../analysis/saved/locks.ts";
import { type Pin, pinsOf, savedPins } from "../analysis/saved/pins.ts";
import { cornerOf, formatCell } from "../formula/address.ts";
import type { Edit } from "../workbook/edit.ts";
import { memoryEdit } from "../workbook/parts/memory.ts";
import { isSourcePart, MEMORY_PART } from "../workbook/parts/names.ts";
import { resolveArea } from "../workbook/resolve.ts";
import { sameData } from "../workbook/same-data.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import { Transaction } from "../workbook/transaction.ts";
import type { WorkbookEvent, WorkbookReader } from "../workbook/workbook.ts";
import type { Notes } from "./assistant.ts";

/** The documents that Crossfoot keeps in the workbook, as the user sees and edits them. */
export class WorkbookNotes implements Notes {
  readonly all = atom<Snapshot["parts"]>({});
  readonly memory = atom("");
  readonly pins = atom<readonly Pin[]>([]);
  readonly locks = atom<readonly Lock[]>([]);
  readonly hasSources = computed(this.all, (parts) => Object.keys(parts).some(isSourcePart));

  constructor(
    private readonly workbook: WorkbookReader,
    private readonly gate: Gate,
  ) {}

  show(snapshot: Snapshot): void {
    const [pins, locks] = [pinsOf(snapshot), locksOf(snapshot)];
    if (!sameData(locks, this.locks.get())) this.locks.set(locks);
    if (!sameData(pins, this.pins.get())) this.pins.set(pins);
    this.showParts(snapshot);
  }

  showParts({ parts }: Pick<Snapshot, "parts">): void {
    if (JSON.stringify(parts) === JSON.stringify(this.all.get())) return;
    this.all.set(parts);
    this.memory.set(parts[MEMORY_PART] ?? "");
  }

  /** Pins and locks go with their cells when the user moves those. */
  notice(event: WorkbookEvent): void {
    if (event.kind !== "changed" || event.by !== "user" || this.pins.get().length + this.locks.get().length === 0)
      return;
    // A read that fails leaves them as they were shown, until the next change.
    this.workbook.read().then((snapshot) => this.show(snapshot), noop);
  }

  /** The user's own edit. It is journalled like any change, but belongs to no run. */
  async save(title: string, editsFor: (snapshot: Snapshot) => readonly Edit[]): Promise<void> {
    await this.gate.asUser(async (journal) => {
      const before = await this.workbook.read();
      const edits = editsFor(before);
      if (edits.length > 0) await journal.apply(new Transaction(before, edits), title);
    });
  }

  saveMemory = (text: string): Promise<void> => this.save("Edit the workbook's memory", () => [memoryEdit(text)]);

  pin = async (address: string): Promise<void> => {
    const { outputLabel } = await import("../analysis/structure/key-outputs.ts");
    await this.save(`Pin ${address}`, (snapshot) => {
      const cell = cornerOf(resolveArea(snapshot, address));
      return savedPins.write(snapshot, (anchor) => {
        const pin = { anchor: anchor(formatCell(cell)), label: outputLabel(snapshot, cell) };
        return [...savedPins.read(snapshot).filter((other) => other.anchor !== pin.anchor), pin];
      });
    });
  };

  unpin = ({ anchor, cell }: Pin): Promise<void> =>
    this.save(`Unpin ${cell ? formatCell(cell) : "a deleted cell"}`, (snapshot) =>
      savedPins.write(snapshot, () => savedPins.read(snapshot).filter((other) => other.anchor !== anchor)),
    );

  lock = async (ranges: readonly string[], holdsValues: boolean): Promise<void> => {
    const { locking } = await import("../analysis/locks/edits.ts");
    await this.save(`Lock ${ranges.join(", ")}`, (snapshot) => locking(snapshot, ranges, holdsValues));
  };

  unlock = async (locks: readonly Lock[]): Promise<void> => {
    const { lifting } = await import("../analysis/locks/edits.ts");
    await this.save(`Unlock ${locks.map(describeLock).join(", ")}`, (snapshot) => lifting(snapshot, locks));
  };
}
