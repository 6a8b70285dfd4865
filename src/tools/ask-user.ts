import { z } from "zod";
import { controlTool } from "../agent/tool.ts";

export const askUser = controlTool({
  name: "ask_user",
  description: "Asks the user a question on a card, and waits for the answer.",
  input: z.object({ question: z.string().min(1), options: z.array(z.string().min(1)).max(6).optional() }),
  label: () => "Ask a question",
  async control({ question, options = [] }, controls) {
    return { status: "done", text: `The user answered: ${await controls.ask({ question, options })}` };
  },
});
