import { isEqual, omit } from "es-toolkit";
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

const changedFields = (a: Settings, b: Settings) =>
  (Object.keys({ ...a, ...b }) as (keyof Settings)[]).filter((field) => !isEqual(a[field], b[field]));

export async function openSetup(records: Records, includedModel: ModelChoice | undefined): Promise<Setup> {
  const inUse = ({ model, preferOwnModel }: Settings) =>
    preferOwnModel ? (model ?? includedModel) : (includedModel ?? model);
  const defaults = settingsSchema.parse({});
  const settings = atom((await records.read(KEY, settingsSchema)) ?? defaults);
  const model = atom(inUse(settings.get()));
  let saves = 0;
  /** A field that is as it was stays the same object, since connections are kept by their choice of model. */
  function show(next: Settings): void {
    const now = settings.get();
    if (isEqual(next, now)) return;
    settings.set({ ...next, ...omit(now, changedFields(now, next)) });
    model.set(inUse(settings.get()));
  }
  async function showOnceRead(reading: Promise<Settings | undefined>): Promise<void> {
    const before = saves;
    const stored = await reading;
    if (stored && saves === before) show(stored);
  }
  records.listen((keys) => keys.includes(KEY) && showOnceRead(records.update(KEY, settingsSchema, (same) => same)));
  return {
    settings,
    model,
    includedModel,
    async save(given, entered) {
      const parsed = settingsSchema.safeParse(given);
      if (!parsed.success)
        throw new Error(parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join(" "));
      const next = withKeysAtHome(parsed.data, settings.get(), entered);
      // Only these are written, so that what another pane has just set stays.
      const changed = Object.fromEntries(changedFields(settings.get(), next).map((field) => [field, next[field]]));
      saves++;
      show(next);
      await showOnceRead(records.update(KEY, settingsSchema, (stored = defaults) => ({ ...stored, ...changed })));
    },
  };
}
