import { attempt } from "es-toolkit";
import { z } from "zod";
import type { Change } from "../../agent/change.ts";
import { writtenCells } from "../../workbook/content.ts";
import { differences, type Edit } from "../../workbook/edit.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { rebase } from "../../workbook/undo/rebase.ts";
import { Archive } from "./archive.ts";
import { isBareName } from "./identity.ts";
import { journalSchema } from "./schemas.ts";

const KINDS = ["title", "conversation", "media", "journal", "open"] as const;

const fillsCells = (edit: Edit): boolean =>
  edit.kind === "set_cells" &&
  [...writtenCells(edit)].some(({ content }) => "formula" in content || content.value !== null);

/** Whether the workbook has what one of the changes wrote, or what it replaced. */
const bearsOut = (snapshot: Snapshot, journal: readonly Change[]): boolean =>
  journal.some(({ inverse, result, since }) => {
    const clues = [...inverse, ...result].filter(fillsCells);
    const moved = attempt(() => rebase(clues, since))[1] ?? [];
    return [...clues, ...moved].some((edit) => differences(snapshot, edit).length === 0);
  });

/**
 * Version 1 filed a workbook's records under its path, or failing that its name. They move to this workbook, unless a
 * name is all that they share: their journal knows what some cells held, and the workbook has none of that.
 */
export async function adoptByLocation(
  archive: Archive,
  location: string | undefined,
  name: string,
  cells: Promise<Snapshot | undefined>,
) {
  const { records } = archive;
  const old = new Archive(records, encodeURIComponent(location ?? `unsaved/${name}`));
  const moves = await Promise.all(
    KINDS.map(async (kind) =>
      (await records.keys(old.key(kind))).map((from) => ({
        from,
        to: archive.key(kind, from.slice(old.key(kind).length)),
      })),
    ),
  ).then((lists) => lists.flat());
  if (moves.length === 0) return;
  const journal = (await records.read(old.key("journal"), journalSchema)) ?? [];
  const snapshot = await cells;
  if (!snapshot) return;
  const isProved = (location !== undefined && !isBareName(location)) || bearsOut(snapshot, journal);
  // Closed without saving, a workbook has no trace of changes that only filled blanks.
  if (!isProved && journal.some(({ inverse }) => inverse.some(fillsCells))) return;
  await records.transact([...moves.map(({ from }) => from), archive.key("journal")], (read) => {
    const writes = new Map<string, unknown>();
    for (const { from, to } of moves) {
      const data = read(from, z.unknown());
      if (data !== undefined) writes.set(from, undefined).set(to, data);
    }
    if (writes.has(old.key("journal")))
      writes.set(archive.key("journal"), [...journal, ...(read(archive.key("journal"), journalSchema) ?? [])]);
    // A conversation that may be another file's is listed, but reaches no model until the user opens it.
    if (!isProved) writes.delete(archive.key("open"));
    return writes;
  });
}
