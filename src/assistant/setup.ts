import { atom } from "nanostores";
import { type Endpoint, type ModelChoice, sameHost } from "../model/choice.ts";
import type { Setup } from "./assistant.ts";
import { type Settings, settingsSchema } from "./settings.ts";
import type { Records } from "./storage/records.ts";

const KEY = "settings";

const CHOICES = ["model", "subagentModel", "rememberedSubagentModel"] as const;

/** Clears each stored key that has been carried to a host for which the user never entered it. */
function withKeysAtHome(next: Settings, stored: Settings, entered: Endpoint | undefined): Settings {
  const known = [...CHOICES.map((name) => stored[name]), entered];
  const checked = { ...next };
  for (const name of CHOICES) {
    const choice = next[name];
    const homes = known.flatMap((other) =>
      other && other.apiKey.trim() === choice?.apiKey.trim() ? other.baseUrl : [],
    );
    if (choice && homes.length > 0 && !homes.some((home) => sameHost(home, choice.baseUrl)))
      checked[name] = { ...choice, apiKey: "" };
  }
  return checked;
}

export async function openSetup(records: Records, includedModel: ModelChoice | undefined): Promise<Setup> {
  const inUse = ({ model, preferOwnModel }: Settings) =>
    preferOwnModel ? (model ?? includedModel) : (includedModel ?? model);
  const settings = atom((await records.read(KEY, settingsSchema)) ?? settingsSchema.parse({}));
  const model = atom(inUse(settings.get()));
  return {
    settings,
    model,
    includedModel,
    async save(given, entered) {
      const parsed = settingsSchema.safeParse(given);
      if (!parsed.success)
        throw new Error(parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join(" "));
      const next = withKeysAtHome(parsed.data, settings.get(), entered);
      settings.set(next);
      model.set(inUse(next));
      await records.write(KEY, next);
    },
  };
}
