import { z } from "zod";
import { openTable } from "../agent/attachment.ts";
import { proposeTool } from "../agent/tool.ts";
import { revealCharacters } from "../analysis/invisible.ts";
import { someOf } from "../base/wording.ts";
import { coalesceCells, formatArea } from "../formula/address.ts";
import { type SetCells, writtenCells } from "../workbook/edit.ts";

function formulaLikeText(edits: readonly SetCells[]): string[] {
  const cells = edits
    .flatMap((edit) => [...writtenCells(edit)])
    .filter(({ content }) => "value" in content && typeof content.value === "string" && content.value.startsWith("="));
  const places = someOf(coalesceCells(cells).map(formatArea), 4);
  return cells.length > 0
    ? [`Stored as text, though it starts with =: ${places}. A script writes a formula with formula("=...").`]
    : [];
}

export const runScript = proposeTool({
  name: "run_script",
  description: [
    "Runs JavaScript for what formulas do badly: dedupe, reshape, match, split. Its writes go on a card.",
    'read(rangeOrSheet, {as: "values"|"formulas"|"text", attachment}) gives rows as they were at the start: null for a blank, a serial number for a date; a sheet starts at A1.',
    'As "formulas", a formula comes as {formula: "=A1"}, which write takes unchanged. An error is {error: "#N/A"}.',
    'write(topLeftCell, rows): strings stay text, formula("=A1") is a formula, null empties, formats stay.',
    "clear(range). log(value). No network, no async.",
  ].join(" "),
  input: z.object({ code: z.string().min(1) }),
  label: () => "Run a script",
  async propose({ code }, { workbook, examiner, attachments, signal }) {
    const named = attachments
      .filter((attachment) => attachment.kind === "table")
      .filter(({ name }) => code.includes(name));
    const tables = await Promise.all(
      named.map(async (table) => [table.name, (await openTable(table)).snapshot] as const),
    );
    const { edits, output } = await examiner.runScript(
      await workbook.read({ signal }),
      { code, attachments: Object.fromEntries(tables) },
      { signal },
    );
    return {
      edits,
      notes: formulaLikeText(edits),
      output: revealCharacters(output) || (edits.length === 0 ? "The script wrote and logged nothing." : ""),
    };
  },
});
