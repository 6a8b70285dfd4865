import { z } from "zod";
import { openTable, requireTable } from "../agent/attachment.ts";
import type { ToolContext } from "../agent/tool.ts";
import type { CsvDialect } from "../files/csv/read-csv.ts";
import type { Area } from "../formula/address.ts";
import { filledArea } from "../workbook/resolve.ts";
import type { Snapshot } from "../workbook/snapshot.ts";

const SEPARATOR_NAMES: Readonly<Record<string, string>> = { ",": "commas", ";": "semicolons", "\t": "tabs" };

/** The arguments that overrule what was guessed about a text file. */
export const dialectArguments = { encoding: z.string().optional(), separator: z.string().length(1).optional() };

const describeDialect = ({ encoding, separator }: CsvDialect): string =>
  `Read as ${encoding}, separated by ${SEPARATOR_NAMES[separator] ?? JSON.stringify(separator)}. If it looks wrong, another encoding or separator can be given.`;

/** A range of an attached table, by default all of its first sheet, with results for formulas that were saved without. */
export async function attachedRange(
  { name, range, encoding, separator }: { name: string; range?: string } & Partial<CsvDialect>,
  { attachments, examiner, signal }: ToolContext,
): Promise<{ source: Snapshot; area: Area; notes: readonly string[] }> {
  const { snapshot, notes, format, dialect } = await openTable(requireTable(attachments, name), {
    encoding,
    separator,
  });
  const area = filledArea(snapshot, range || (snapshot.sheets[0]?.name ?? ""));
  return {
    source: format === "csv" ? snapshot : await examiner.withMissingValues(snapshot, [area], { signal }),
    area,
    notes: dialect ? [describeDialect(dialect), ...notes] : notes,
  };
}
