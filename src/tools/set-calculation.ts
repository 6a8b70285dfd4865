import { isUndefined, omitBy } from "es-toolkit";
import { z } from "zod";
import { proposeTool } from "../agent/tool.ts";
import { refuse } from "../workbook/errors.ts";

export const setCalculation = proposeTool({
  name: "set_calculation",
  description: "Sets the calculation mode, or iteration, which an intended circular reference needs.",
  input: z.object({
    mode: z.enum(["automatic", "manual"]).optional(),
    iterate: z.boolean().optional(),
    max_iterations: z.number().int().min(1).max(32_767).optional(),
    max_change: z.number().positive().optional(),
  }),
  label: () => "Set calculation",
  async propose({ mode, iterate, max_iterations: maxIterations, max_change: maxChange }) {
    const change = omitBy({ mode, iterate, maxIterations, maxChange }, isUndefined);
    if (Object.keys(change).length === 0) refuse("Give at least one of mode, iterate, max_iterations and max_change.");
    const notes = iterate
      ? ["With iteration on, Excel no longer warns of any circular reference, intended or not."]
      : [];
    return { edits: [{ kind: "set_calculation", change }], notes };
  },
});
