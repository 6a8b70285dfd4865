import { z } from "zod";
import { proposeTool } from "../agent/tool.ts";

export const createSheet = proposeTool({
  name: "create_sheet",
  description: "Adds an empty sheet after the last. Later calls in the same message can write to it.",
  input: z.object({ name: z.string() }),
  label: ({ name }) => `Create the sheet ${name}`,
  propose: async ({ name }) => ({ edits: [{ kind: "add_sheet", sheet: name }] }),
});
