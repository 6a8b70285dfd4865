import type { Change } from "../../agent/change.ts";
import type { Journal } from "../../agent/gate/journal.ts";
import type { Archive } from "./archive.ts";
import { merge } from "./merge.ts";
import { journalSchema } from "./schemas.ts";

/** The journal is written before every change, so it cannot grow without end. */
const CHANGES_KEPT = 300;

/** A workbook's journal in storage. Each pane writes only the changes that it has made or altered. */
export class StoredJournal {
  readonly key: string;
  /** The pane's journal when it last read or wrote. */
  private base: readonly Change[] = [];

  constructor(private readonly archive: Archive) {
    this.key = archive.key("journal");
  }

  save = async (changes: readonly Change[]): Promise<void> => {
    const { base } = this;
    this.base = changes;
    await this.archive.records.update(this.key, journalSchema, (stored = []) =>
      merge(base, changes, stored).slice(-CHANGES_KEPT),
    );
  };

  /** No write may be under way. */
  async loadInto(journal: Journal): Promise<void> {
    await journal.restore((await this.archive.records.read(this.key, journalSchema)) ?? []);
    this.base = journal.changes.get();
  }
}
