import { z } from "zod";
import { describeMemory } from "../agent/orientation.ts";
import { readTool } from "../agent/tool.ts";

export const readWorkbookMemory = readTool({
  name: "read_workbook_memory",
  description: "Notes saved in this workbook on its conventions, sheets and key cells.",
  input: z.object({}),
  label: () => "Read the workbook's memory",
  lasting: true,
  async read(_input, { workbook, signal }) {
    return { text: describeMemory(await workbook.read({ signal })) ?? "This workbook has no memory yet." };
  },
});
