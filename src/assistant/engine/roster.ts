import type { Roster } from "../../agent/delegation.ts";
import type { AgentLibrary } from "../library/agents.ts";
import { ROLE_ALIASES } from "../library/role-list.ts";
import { BUILT_IN_ROLES } from "../library/roles.ts";
import type { Models } from "./models.ts";

export function rosterOf(agents: AgentLibrary, models: Models): Roster {
  const roles = () => [...BUILT_IN_ROLES, ...agents.enabledRoles()];
  return {
    roles,
    find(name) {
      const wanted = name.trim().toLowerCase();
      return roles().find((role) => role.name === (ROLE_ALIASES.get(wanted) ?? wanted));
    },
    modelFor: (role) => models.forRole(role),
  };
}
