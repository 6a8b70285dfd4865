import { z } from "zod";
import { proposeTool } from "../agent/tool.ts";
import { rememberEdit } from "../workbook/parts/merge-memory.ts";

export const updateWorkbookMemory = proposeTool({
  name: "update_workbook_memory",
  description: "Adds to the notes saved in this workbook, when the user asks you to remember something about it.",
  input: z.object({ notes: z.string().min(1).describe("Markdown bullets, under ## headings") }),
  label: () => "Add to the workbook's memory",
  propose: async ({ notes }, { workbook, signal }) => ({
    edits: [rememberEdit(await workbook.read({ signal }), notes)],
  }),
});
