import type { Settings } from "../../assistant/settings.ts";
import type { Endpoint } from "../../model/choice.ts";
import { useAssistant, useStore } from "../context.ts";

export function useSettings() {
  const { setup } = useAssistant();
  const settings = useStore(setup.settings);
  return {
    settings,
    includedModel: setup.includedModel,
    usesIncluded: setup.includedModel !== undefined && !(settings.preferOwnModel && settings.model),
    change: (changed: Partial<Settings>, entered?: Endpoint) =>
      setup.save({ ...setup.settings.get(), ...changed }, entered),
  };
}
