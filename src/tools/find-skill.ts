import { z } from "zod";
import { readTool, type Skill } from "../agent/tool.ts";

/** Matching on a word's start lets "modelling" find "model". */
const STEM_LENGTH = 5;

function relevance({ name, description }: Skill, query: string): number {
  const text = `${name} ${description}`.toLowerCase();
  const words = query.toLowerCase().match(/[\p{L}\d]{3,}/gu) ?? [];
  return words.filter((word) => text.includes(word.slice(0, STEM_LENGTH))).length;
}

export const findSkill = readTool({
  name: "find_skill",
  description: "Lists the skills: short guides to modelling tasks, best match first.",
  input: z.object({ query: z.string().optional().describe("What you are about to do") }),
  label: ({ query }) => (query ? `Find a skill for ${query}` : "List the skills"),
  async read({ query = "" }, { skills }) {
    const ranked = skills.toSorted((a, b) => relevance(b, query) - relevance(a, query));
    return { text: ranked.map(({ name, description }) => `${name}: ${description}`).join("\n") };
  },
});
