import { z } from "zod";
import { controlTool } from "../agent/tool.ts";

const step = z.object({ text: z.string().min(1), status: z.enum(["pending", "in_progress", "done", "blocked"]) });

export const updateChecklist = controlTool({
  name: "update_checklist",
  description:
    "Sets the checklist that the user sees, for a promoted plan or a long job. Send every step, along with your other calls.",
  input: z.object({ steps: z.array(step) }),
  label: () => "Update the checklist",
  async control({ steps }, controls) {
    controls.setChecklist(steps);
    return {
      status: "done",
      text: `${steps.filter(({ status }) => status === "done").length} of ${steps.length} steps done.`,
    };
  },
});
