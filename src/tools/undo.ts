import { z } from "zod";
import { controlTool } from "../agent/tool.ts";

export const undo = controlTool({
  name: "undo",
  writes: true,
  description:
    "Undoes Crossfoot's latest change that still stands (one card), or with scope run, all the changes of that request.",
  input: z.object({ scope: z.enum(["change", "run"]).optional() }),
  label: ({ scope }) => (scope === "run" ? "Undo the last run" : "Undo the last change"),
  control: ({ scope = "change" }, controls) => controls.undo(scope),
});
