import { z } from "zod";
import { readTool, requireSkill } from "../agent/tool.ts";
import { paginate } from "../analysis/reading/pages.ts";

export const readSkillResource = readTool({
  name: "read_skill_resource",
  description: "Reads a file that a loaded skill lists.",
  input: z.object({
    name: z.string().describe("The skill"),
    path: z.string(),
    page: z.number().int().min(1).optional(),
  }),
  label: ({ name, path }) => `Read ${path} of the skill ${name}`,
  async read({ name, path, page }, { skills, contextTokens }) {
    const { resources } = requireSkill(skills, name);
    const [found, text] = Object.entries(resources).find(([other]) => other === path.replace(/^\.\//, "")) ?? [];
    if (text === undefined)
      throw new Error(
        `The skill ${name} has no file "${path}". It has: ${Object.keys(resources).join(", ") || "none"}.`,
      );
    return { text: paginate([`${name}/${found}`, ...text.split("\n")], page, contextTokens) };
  },
});
