import system from "../../../playbooks/main.md?raw";
import { specOf } from "../../agent/arguments.ts";
import type { Prompt } from "../../model/protocol.ts";
import { mainTools } from "../../tools/registry.ts";
import { BUILT_IN_ROLES } from "../library/roles.ts";

/** What goes with every request of the main agent, for trying an endpoint outside a run. */
export const mainPrompt = (): Omit<Prompt, "messages"> => ({
  system,
  tools: mainTools("work", BUILT_IN_ROLES, []).map(specOf),
});
