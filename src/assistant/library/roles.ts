import audit from "../../../playbooks/roles/audit.md?raw";
import builder from "../../../playbooks/roles/builder.md?raw";
import explore from "../../../playbooks/roles/explore.md?raw";
import oracle from "../../../playbooks/roles/oracle.md?raw";
import plan from "../../../playbooks/roles/plan.md?raw";
import reviewer from "../../../playbooks/roles/reviewer.md?raw";
import test from "../../../playbooks/roles/test.md?raw";
import playbook from "../../../playbooks/skills/verification/SKILL.md?raw";
import { parseReview, REVIEW_SHAPE } from "../../agent/review.ts";
import type { Role } from "../../agent/role.ts";
import type { ReadTool } from "../../agent/tool.ts";
import { BUILDING_TOOLS, READ_SET, TESTING_TOOLS } from "../../tools/tool-sets.ts";
import { readMarkdownFile } from "./frontmatter.ts";

export const EXPLORE: Role<ReadTool> = {
  name: "explore",
  title: "Explore",
  description: "Locates cells, formulas, names and labels, and returns a tight summary.",
  prompt: explore,
  tools: READ_SET,
};

const AUDIT: Role<ReadTool> = {
  name: "audit",
  title: "Audit",
  description: "Hunts formula errors, broken references, inconsistencies and suspicious hardcodes.",
  prompt: audit,
  tools: READ_SET,
  getsFindings: true,
};

const BUILDER: Role = {
  name: "builder",
  title: "Builder",
  description: "Does one self-contained write task: cells, formats, a new sheet.",
  prompt: builder,
  tools: [...READ_SET, ...BUILDING_TOOLS],
};

export const REVIEWER: Role<ReadTool> = {
  name: "reviewer",
  title: "Reviewer",
  description: "Gives a second opinion on a finished section or a draft plan.",
  prompt: reviewer,
  tools: READ_SET,
  getsFindings: true,
  checkReport: (report) =>
    parseReview(report)
      ? undefined
      : `That is not a valid report. Reply with one JSON object and nothing else: ${REVIEW_SHAPE}`,
};

/** Its brief has the findings already, with the new told from the inherited. */
export const VERIFYING_REVIEWER: Role<ReadTool> = {
  ...REVIEWER,
  prompt: `${reviewer}\n${readMarkdownFile(playbook).body}`,
  getsFindings: undefined,
};

export const PLANNER: Role<ReadTool> = {
  name: "plan",
  title: "Plan",
  description: "Works out how to make a change, and describes it.",
  prompt: plan,
  tools: READ_SET,
};

const ORACLE: Role<ReadTool> = {
  name: "oracle",
  title: "Oracle",
  description: "Advises as a senior modeller.",
  prompt: oracle,
  tools: READ_SET,
};

const TEST: Role<ReadTool> = {
  name: "test",
  title: "Test",
  description: "Runs the workbook's checks and stresses its inputs, on a copy.",
  prompt: test,
  tools: [...READ_SET, ...TESTING_TOOLS],
};

export const BUILT_IN_ROLES: readonly Role[] = [EXPLORE, AUDIT, BUILDER, REVIEWER, PLANNER, ORACLE, TEST];

export const ROLE_ALIASES: ReadonlyMap<string, string> = new Map([["code", "builder"]]);
