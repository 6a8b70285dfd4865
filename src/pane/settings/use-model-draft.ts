import { useState } from "react";
import type { ModelChoice, ProviderId } from "../../model/choice.ts";
import { PROVIDERS } from "../../model/providers.ts";

const presetFor = (provider: ProviderId): ModelChoice => ({
  provider,
  baseUrl: PROVIDERS[provider].baseUrl,
  apiKey: "",
  model: "",
});

const trimmed = ({ provider, baseUrl, apiKey, model, effort }: ModelChoice): ModelChoice => ({
  provider,
  baseUrl: baseUrl.trim(),
  apiKey: apiKey.trim(),
  model: model.trim(),
  ...(effort && { effort }),
});

function faultsOf({ provider, baseUrl, apiKey, model }: ModelChoice) {
  const isWebAddress = /^https?:$/.test(URL.parse(baseUrl)?.protocol ?? "");
  const { needsKey, label } = PROVIDERS[provider];
  return {
    baseUrl: isWebAddress ? undefined : "Enter an address that starts with https:// or http://.",
    apiKey: needsKey && apiKey === "" ? `${label} needs a key.` : undefined,
    model: model === "" ? "Choose a model, or type its id." : undefined,
  };
}

/** A model choice as it is being edited. `start` is what the form opens on. */
export function useModelDraft(start: ModelChoice | undefined, saved: ModelChoice | undefined) {
  const [edited, setEdited] = useState<ModelChoice>();
  const draft = edited ?? start ?? presetFor("openrouter");
  const choice = trimmed(draft);
  return {
    draft,
    choice,
    faults: faultsOf(choice),
    isSaved: saved !== undefined && JSON.stringify(trimmed(saved)) === JSON.stringify(choice),
    edit: (changed: Partial<ModelChoice>) => setEdited({ ...draft, ...changed }),
    // One provider's key must never be sent to another.
    switchTo: (provider: ProviderId) => setEdited(provider === start?.provider ? start : presetFor(provider)),
  };
}
