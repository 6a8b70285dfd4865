import { expect, test } from "vitest";
import { planFromReport } from "../../src/agent/parse-plan.ts";

test("a plan's steps keep their own lists, and a code block holds no title or step", () => {
  const code = "```\n# not a title\n1. not a step\n```";
  expect(planFromReport(`${code}\n\n1. Add **tax**\n\n   - at 25%\n2. Fill \`B5\`\n\nThen check.`, "The task")).toEqual(
    {
      title: "The task",
      summary: `${code}\n\nThen check.`,
      steps: ["Add **tax** - at 25%", "Fill `B5`"],
    },
  );
});
