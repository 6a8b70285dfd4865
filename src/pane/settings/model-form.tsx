import { Button, Field, Input, Select } from "@fluentui/react-components";
import { lazy, type SubmitEvent, Suspense, useState } from "react";
import {
  EFFORTS,
  type Endpoint,
  type ModelChoice,
  PROVIDER_IDS,
  type ProviderId,
  sameHost,
} from "../../model/choice.ts";
import { PROVIDERS } from "../../model/providers.ts";
import { Problem } from "../parts/problem.tsx";
import { useSharedStyles } from "../styles.ts";
import { useAction } from "../use-action.ts";
import { ModelPicker } from "./model-picker.tsx";

const ConnectionTest = lazy(async () => ({ default: (await import("./connection-test.tsx")).ConnectionTest }));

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
function useModelDraft(start: ModelChoice | undefined, saved: ModelChoice | undefined) {
  const [edited, setEdited] = useState<ModelChoice>();
  const [entered, setEntered] = useState<Endpoint>();
  const draft = edited ?? start ?? presetFor("openrouter");
  const choice = trimmed(draft);
  const keyed = [entered, start].filter((endpoint) => endpoint !== undefined);
  const keyFor = (baseUrl: string) => keyed.find((endpoint) => sameHost(endpoint.baseUrl, baseUrl))?.apiKey ?? "";
  return {
    entered,
    isKeyCleared:
      draft.apiKey === "" && keyed.some(({ apiKey, baseUrl }) => apiKey && !sameHost(baseUrl, draft.baseUrl)),
    enterKey(apiKey: string) {
      setEntered({ ...draft, apiKey });
      setEdited({ ...draft, apiKey });
    },
    // Only a key that was entered for the new host is in the form, so neither the list nor the test can send another.
    moveTo: (baseUrl: string) => setEdited({ ...draft, baseUrl, apiKey: keyFor(baseUrl) }),
    draft,
    choice,
    faults: faultsOf(choice),
    isSaved: saved !== undefined && JSON.stringify(trimmed(saved)) === JSON.stringify(choice),
    edit: (changed: Partial<Pick<ModelChoice, "model" | "effort">>) => setEdited({ ...draft, ...changed }),
    // One provider's key must never be sent to another.
    switchTo: (provider: ProviderId) => setEdited(provider === start?.provider ? start : presetFor(provider)),
  };
}

interface Props {
  name: string;
  saveLabel: string;
  saved?: ModelChoice;
  /** What to open on when nothing is saved. */
  suggested?: ModelChoice;
  onSave: (choice: ModelChoice, entered?: Endpoint) => Promise<void>;
}

export function ModelForm({ name, saveLabel, saved, suggested, onSave }: Props) {
  const shared = useSharedStyles();
  const { draft, choice, faults, isSaved, entered, isKeyCleared, edit, enterKey, moveTo, switchTo } = useModelDraft(
    saved ?? suggested,
    saved,
  );
  const { run, problem } = useAction();
  const [showsFaults, setShowsFaults] = useState(false);
  const [test, setTest] = useState<ModelChoice>();
  const { hint, needsKey } = PROVIDERS[draft.provider];
  const shownFaults = showsFaults ? faults : undefined;

  function validate(): boolean {
    const isValid = Object.values(faults).every((fault) => fault === undefined);
    setShowsFaults(!isValid);
    return isValid;
  }

  function save(event: SubmitEvent) {
    event.preventDefault();
    if (validate()) run(() => onSave(choice, entered));
  }

  return (
    <form className={shared.stack} aria-label={name} noValidate onSubmit={save}>
      <Field label="Provider" size="small" hint={hint.replaceAll("`", "")}>
        <Select
          value={draft.provider}
          onChange={(_, { value }) => switchTo(PROVIDER_IDS.find((id) => id === value) ?? "custom")}
        >
          {PROVIDER_IDS.map((id) => (
            <option key={id} value={id}>
              {PROVIDERS[id].label}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Endpoint" size="small" validationMessage={shownFaults?.baseUrl}>
        <Input type="url" spellCheck={false} value={draft.baseUrl} onChange={(_, { value }) => moveTo(value)} />
      </Field>
      <Field
        label={needsKey ? "API key" : "API key (optional)"}
        size="small"
        hint={isKeyCleared ? "Cleared, since a key belongs to the host it was entered for." : undefined}
        validationMessage={shownFaults?.apiKey}
      >
        <Input type="password" autoComplete="off" value={draft.apiKey} onChange={(_, { value }) => enterKey(value)} />
      </Field>
      <ModelPicker
        draft={draft}
        canList={faults.baseUrl === undefined}
        fault={shownFaults?.model}
        onChange={(model) => edit({ model })}
      />
      <Field label="Reasoning effort" size="small">
        <Select
          value={draft.effort ?? ""}
          onChange={(_, { value }) => edit({ effort: EFFORTS.find((effort) => effort === value) })}
        >
          <option value="">The model's default</option>
          {EFFORTS.map((effort) => (
            <option key={effort}>{effort}</option>
          ))}
        </Select>
      </Field>
      <div className={shared.row}>
        <Button type="submit" size="small" appearance="primary" disabledFocusable={isSaved}>
          {isSaved ? "Saved" : saveLabel}
        </Button>
        <Button size="small" onClick={() => validate() && setTest(choice)}>
          Test connection
        </Button>
      </div>
      <Suspense>{test && JSON.stringify(test) === JSON.stringify(choice) && <ConnectionTest choice={test} />}</Suspense>
      <Problem text={problem} />
    </form>
  );
}
