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
import { BUILDING_TOOLS, READ_SET, TESTING_TOOLS } from "../../tools/registry.ts";
import { readMarkdownFile } from "./frontmatter.ts";
import { ROLE_LIST } from "./role-list.ts";

const about = (name: keyof typeof ROLE_LIST) => ({ name, ...ROLE_LIST[name] });

export const EXPLORE: Role<ReadTool> = {
  ...about("explore"),
  prompt: explore,
  tools: READ_SET,
};

export const AUDIT: Role<ReadTool> = {
  ...about("audit"),
  prompt: audit,
  tools: READ_SET,
  getsFindings: true,
};

const BUILDER: Role = {
  ...about("builder"),
  prompt: builder,
  tools: [...READ_SET, ...BUILDING_TOOLS],
};

export const REVIEWER: Role<ReadTool> = {
  ...about("reviewer"),
  prompt: reviewer,
  tools: READ_SET,
  getsFindings: true,
  checkReport: (report) =>
    parseReview(report)
      ? undefined
      : `That is not a valid report. Reply with one JSON object and nothing else, with what you checked under correct: ${REVIEW_SHAPE}`,
};

/** Its brief has the findings already, with the new told from the inherited. */
export const VERIFYING_REVIEWER: Role<ReadTool> = {
  ...REVIEWER,
  prompt: `${reviewer}\n${readMarkdownFile(playbook).body}`,
  getsFindings: undefined,
};

export const PLANNER: Role<ReadTool> = {
  ...about("plan"),
  prompt: plan,
  tools: READ_SET,
};

const ORACLE: Role<ReadTool> = {
  ...about("oracle"),
  prompt: oracle,
  tools: READ_SET,
};

const TEST: Role<ReadTool> = {
  ...about("test"),
  prompt: test,
  tools: [...READ_SET, ...TESTING_TOOLS],
};

export const BUILT_IN_ROLES: readonly Role[] = [EXPLORE, AUDIT, BUILDER, REVIEWER, PLANNER, ORACLE, TEST];
