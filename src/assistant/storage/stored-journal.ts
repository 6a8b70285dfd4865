import type { Change } from "../../agent/change.ts";
import type { Journal } from "../../agent/gate/journal.ts";
import type { Archive } from "./archive.ts";
import { merge } from "./merge.ts";
import { journalSchema } from "./schemas.ts";

/** The journal is written before every change, so it cannot grow without end. */
const CHANGES_KEPT = 300;

/** A workbook's journal in storage. Each pane writes only the changes that it has made or altered. */
export class StoredJournal {
  /** The pane's journal when it last read or wrote. */
  private base: readonly Change[] = [];

  constructor(private readonly archive: Promise<Archive>) {}

  save = async (changes: readonly Change[]): Promise<void> => {
    const { base } = this;
    this.base = changes;
    if (base.length + changes.length === 0) return;
    const archive = await this.archive;
    await archive.records.update(archive.key("journal"), journalSchema, (stored = []) =>
      merge(base, changes, stored).slice(-CHANGES_KEPT),
    );
  };

  /** No write may be under way. */
  async loadInto(journal: Journal): Promise<void> {
    const archive = await this.archive;
    await journal.restore((await archive.records.read(archive.key("journal"), journalSchema)) ?? []);
    this.base = journal.changes.get();
  }
}
