import { z } from "zod";
import { controlTool } from "../agent/tool.ts";

export const enterPlanMode = controlTool({
  name: "enter_plan_mode",
  description:
    "Switches to read-only Plan mode, when the user asks for a plan, or before a risky rework of an existing model. Only the user can switch back.",
  input: z.object({}),
  label: () => "Enter Plan mode",
  control: async (_input, controls) => controls.enterPlanMode(),
});
