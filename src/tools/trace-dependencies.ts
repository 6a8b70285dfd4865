import { z } from "zod";
import { readTool } from "../agent/tool.ts";
import { paginate } from "../analysis/reading/pages.ts";
import { describeTrace } from "../analysis/trace/describe.ts";
import { trace } from "../analysis/trace/trace.ts";
import { resolveArea } from "../workbook/resolve.ts";

export const traceDependencies = readTool({
  name: "trace_dependencies",
  description: "Traces a range's precedents or dependents, across sheets, with labels, formulas and values.",
  input: z.object({
    range: z.string().describe("As in Model!F20, or a name."),
    direction: z.enum(["precedents", "dependents"]).default("precedents"),
    depth: z.number().int().min(1).optional().describe("Levels to follow. Leave out for all."),
    page: z.number().int().optional(),
  }),
  label: ({ range, direction }) => `Trace the ${direction} of ${range}`,
  async read({ range, direction, depth, page }, { workbook, signal, contextTokens }) {
    const snapshot = await workbook.read({ signal });
    return {
      text: paginate(
        describeTrace(trace(snapshot, resolveArea(snapshot, range), direction, depth)),
        page,
        contextTokens,
      ),
    };
  },
});
