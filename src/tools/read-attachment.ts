import { z } from "zod";
import { readTool } from "../agent/tool.ts";
import { describeArea } from "../analysis/reading/area.ts";
import { oneLine } from "../analysis/reading/notation.ts";
import { paginate } from "../analysis/reading/pages.ts";
import { attachedRange, dialectArguments } from "./attached-range.ts";

export const readAttachment = readTool({
  name: "read_attachment",
  description: "Reads an attached CSV or workbook, as inspect_workbook would.",
  input: z.object({
    name: z.string(),
    range: z.string().optional(),
    values: z.boolean().optional(),
    page: z.number().optional(),
    ...dialectArguments,
  }),
  label: ({ name, range }) => `Read ${range ? `${range} of ` : ""}${name}`,
  async read(input, context) {
    const { source, area, notes } = await attachedRange(input, context);
    return {
      text: paginate(
        [...describeArea(source, area, { values: input.values }), ...notes.map(oneLine)],
        input.page,
        context.contextTokens,
      ),
    };
  },
});
