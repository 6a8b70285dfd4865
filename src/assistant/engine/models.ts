import type { Roster } from "../../agent/delegation.ts";
import type { Role } from "../../agent/role.ts";
import { listModels } from "../../model/catalog.ts";
import { type ModelChoice, modelKey, type StatedFacts } from "../../model/choice.ts";
import { connect as connectOverHttp } from "../../model/connect.ts";
import { type Model, ModelError } from "../../model/model.ts";
import type { Setup } from "../assistant.ts";
import type { AgentLibrary } from "../library/agents.ts";
import { ROLE_ALIASES } from "../library/role-list.ts";
import { BUILT_IN_ROLES } from "../library/roles.ts";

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

export type Connect = (choice: ModelChoice & StatedFacts) => Model;

/** Other agents' shorthand for a family of models, which no endpoint takes as an id. */
const SHORTHAND = /^(sonnet|opus|haiku|fast)$/i;
const CATALOGUE_TIMEOUT_MS = 10_000;

/** Which model each role runs on. */
export class Models {
  /** One per choice, since a Model remembers what its endpoint has refused. */
  private readonly connected = new Map<string, Model>();

  constructor(
    private readonly setup: Setup,
    private readonly warn: (text: string) => void,
    private readonly connect: Connect = connectOverHttp,
  ) {}

  primary(): Model {
    return this.modelOf(this.primaryChoice());
  }

  async forRole(role: Role): Promise<Model> {
    const primary = this.primaryChoice();
    if (primary === this.setup.includedModel) return this.modelOf(primary);
    const inherited = this.setup.settings.get().subagentModel ?? primary;
    const choice = { ...inherited, effort: role.effort ?? inherited.effort };
    if (role.model === undefined) return this.modelOf(choice);
    const listed = await listModels(inherited, AbortSignal.timeout(CATALOGUE_TIMEOUT_MS)).catch(() => []);
    const exists = listed.length > 0 ? listed.some(({ id }) => id === role.model) : !SHORTHAND.test(role.model);
    if (exists) return this.modelOf({ ...choice, model: role.model });
    this.warn(
      `The agent ${role.name} asks for the model ${role.model}, which the endpoint does not list, so it runs on ${inherited.model}.`,
    );
    return this.modelOf(choice);
  }

  private primaryChoice(): ModelChoice {
    const choice = this.setup.model.get();
    if (!choice) throw new ModelError("unknown-model", "No model is set up yet. Choose one in Settings, then retry.");
    return choice;
  }

  private modelOf(choice: ModelChoice): Model {
    const stated = this.setup.settings.get().stated?.[modelKey(choice)];
    const key = JSON.stringify([choice.provider, choice.baseUrl, choice.apiKey, choice.model, choice.effort, stated]);
    const model = this.connected.get(key) ?? this.connect({ ...choice, ...stated });
    this.connected.set(key, model);
    return model;
  }
}
