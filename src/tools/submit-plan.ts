import { z } from "zod";
import { controlTool } from "../agent/tool.ts";

export const submitPlan = controlTool({
  name: "submit_plan",
  description: "In Plan mode, shows the user your plan and ends your turn.",
  input: z.object({
    title: z.string().min(1),
    summary: z.string().optional(),
    steps: z.array(z.string().min(1)).min(1),
  }),
  label: ({ title }) => `Submit the plan: ${title}`,
  endsRun: true,
  control: async ({ title, summary = "", steps }, controls) => controls.submitPlan({ title, summary, steps }),
});
