import { z } from "zod";
import { readTool, requireSkill } from "../agent/tool.ts";

export const loadSkill = readTool({
  name: "load_skill",
  description: "Reads a skill.",
  input: z.object({ name: z.string() }),
  label: ({ name }) => `Load the skill ${name}`,
  lasting: true,
  async read({ name }, { skills }) {
    const { body, resources } = requireSkill(skills, name);
    const paths = Object.keys(resources);
    return { text: paths.length > 0 ? `${body}\n\nFor read_skill_resource: ${paths.join(", ")}` : body };
  },
});
