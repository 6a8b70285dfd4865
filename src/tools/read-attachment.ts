import { z } from "zod";
import { openDocument, requireFile } from "../agent/attachment.ts";
import { readTool } from "../agent/tool.ts";
import { describeArea } from "../analysis/reading/area.ts";
import { oneLine } from "../analysis/reading/notation.ts";
import { paginate } from "../analysis/reading/pages.ts";
import { refuse } from "../workbook/errors.ts";
import { attachedRange, dialectArguments } from "./attached-range.ts";

export const readAttachment = readTool({
  name: "read_attachment",
  description:
    'Reads an attached CSV, workbook or PDF. In a PDF each page is a sheet, such as "Page 7"; with no range you get an outline.',
  input: z.object({
    name: z.string(),
    range: z.string().optional(),
    query: z.string().optional().describe("Searches a PDF"),
    image: z.boolean().optional().describe("Shows a PDF's page"),
    values: z.boolean().optional(),
    page: z.number().optional(),
    ...dialectArguments,
  }),
  label: ({ name, range, query }) =>
    query ? `Search ${name} for "${query}"` : `Read ${range ? `${range} of ` : ""}${name}`,
  async read(input, context) {
    const file = requireFile(context.attachments, input.name);
    if (file.kind === "document")
      return (await import("./read-document.ts")).readDocument(await openDocument(file), input, context);
    if (input.query || input.image)
      refuse(`query and image are for a PDF. Read ${oneLine(file.name)} by range, or search it with run_script.`);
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
