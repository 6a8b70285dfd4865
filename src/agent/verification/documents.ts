import { uniq } from "es-toolkit";
import { oneLine } from "../../analysis/reading/notation.ts";
import type { Documents } from "../../checks/examiner.ts";
import type { Attachment } from "../attachment.ts";
import { sha256Of } from "../attachment-hash.ts";
import { attachmentsIn, type Entry, entriesOf } from "../entries.ts";

const isFile = ({ kind }: Attachment): boolean => kind !== "image";

export async function documentsIn(entries: readonly Entry[], run: string): Promise<Documents> {
  const [all, own] = [attachmentsIn(entries), entries.filter((entry) => entry.run === run)];
  const wasRead = entriesOf(own, "call").some(({ call }) => /^(read|import)_attachment$/.test(call.name));
  return {
    names: uniq(all.filter(isFile).map(({ name }) => oneLine(name))),
    hashes: await Promise.all(all.map(sha256Of)),
    hasPdf: all.some(({ kind }) => kind === "document"),
    inUse: wasRead || attachmentsIn(own).some(isFile),
  };
}
