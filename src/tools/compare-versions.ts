import { z } from "zod";
import { requireFile } from "../agent/attachment.ts";
import { readTool } from "../agent/tool.ts";
import { oneLine } from "../analysis/reading/notation.ts";
import { paginate } from "../analysis/reading/pages.ts";
import { refuse } from "../workbook/errors.ts";

const ONTO_A_SHEET =
  "To put a bridge on a sheet: if only inputs changed, use write_range's cases, from the old inputs with one more changed in each, and subtract. Otherwise type these figures, which no formula can give, under a caption naming both versions. set_chart draws a waterfall.";

export const compareVersions = readTool({
  name: "compare_versions",
  description: "What changed since an attached version, or else since this conversation began, and why outputs moved.",
  input: z.object({
    name: z.string().optional(),
    outputs: z.array(z.string()).optional(),
    keys: z.array(z.string()).optional().describe("Lists' key columns"),
    page: z.number().optional(),
  }),
  label: ({ name }) => `Compare with ${name || "the start of the conversation"}`,
  isHypothetical: () => true,
  async read({ name, outputs, keys, page }, { attachments, compareWith, contextTokens }) {
    const file = name ? requireFile(attachments, name) : undefined;
    if (file?.kind === "document") refuse(`${oneLine(file.name)} is a PDF. Only a workbook or a CSV can be compared.`);
    const comparison = await compareWith(file, { outputs, keys });
    const { sectionsOf, summaryOf } = await import("../compare/describe.ts");
    const sections = sectionsOf(comparison, true).flatMap(({ title, lines }) => [`## ${title}`, ...lines]);
    const hasSteps = comparison.bridges.some(({ steps }) => steps.length > 0);
    const lines = [
      `Since ${comparison.old}: ${summaryOf(comparison)}`,
      ...sections,
      ...(hasSteps ? [ONTO_A_SHEET] : []),
    ];
    return { text: paginate(lines.map(oneLine), page, contextTokens) };
  },
});
