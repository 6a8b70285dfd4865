import { atom } from "nanostores";
import type { ModelChoice } from "../model/choice.ts";
import type { Setup } from "./assistant.ts";
import { type Settings, settingsSchema } from "./settings.ts";
import type { Records } from "./storage/records.ts";

const KEY = "settings";

export async function openSetup(records: Records, includedModel: ModelChoice | undefined): Promise<Setup> {
  const inUse = ({ model, preferOwnModel }: Settings) =>
    preferOwnModel ? (model ?? includedModel) : (includedModel ?? model);
  const settings = atom((await records.read(KEY, settingsSchema)) ?? settingsSchema.parse({}));
  const model = atom(inUse(settings.get()));
  return {
    settings,
    model,
    includedModel,
    async save(given) {
      const parsed = settingsSchema.safeParse(given);
      if (!parsed.success)
        throw new Error(parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join(" "));
      settings.set(parsed.data);
      model.set(inUse(parsed.data));
      await records.write(KEY, parsed.data);
    },
  };
}
