import { Combobox, Field, makeStyles, Option } from "@fluentui/react-components";
import { useCallback, useState } from "react";
import { counted, dotted } from "../../base/wording.ts";
import type { Endpoint, ModelChoice } from "../../model/choice.ts";
import type { ModelFacts } from "../../model/model.ts";
import { useSharedStyles } from "../styles.ts";
import { useLoaded } from "../use-loaded.ts";

const MOST_OPTIONS = 60;

const TOKENS = new Intl.NumberFormat("en-US", { notation: "compact" });
const DOLLARS = new Intl.NumberFormat("en-US", {
  style: "currency",
  currency: "USD",
  maximumFractionDigits: 3,
  trailingZeroDisplay: "stripIfInteger",
});

const useStyles = makeStyles({
  root: { minWidth: 0, "& input": { minWidth: 0 } },
  list: { maxHeight: "280px", overflowWrap: "anywhere" },
});

/** As in "Vision · 200K context · $3 / $15 per 1M", for tokens in and out. What the endpoint does not say is left out. */
const describeModel = ({ vision, contextTokens, price }: ModelFacts): string =>
  dotted(
    vision !== undefined && (vision ? "Vision" : "Text only"),
    contextTokens !== undefined && `${TOKENS.format(contextTokens)} context`,
    price && `${DOLLARS.format(price.input)} / ${DOLLARS.format(price.output)} per 1M`,
  );

/** The models whose ids hold every word of the query. */
function searchModels(models: readonly ModelFacts[], query: string): ModelFacts[] {
  const words = query.toLowerCase().split(/\s+/);
  return models.filter(({ id }) => words.every((word) => id.toLowerCase().includes(word)));
}

interface Props {
  draft: ModelChoice;
  canList: boolean;
  fault?: string;
  onChange: (model: string) => void;
}

export function ModelPicker({ draft: { provider, baseUrl, apiKey, model }, canList, fault, onChange }: Props) {
  const styles = useStyles();
  const shared = useSharedStyles();
  // The list is asked for only when the picker opens, so that a key never goes to a half-typed address.
  const [asked, setAsked] = useState<Endpoint>();
  const isAsked = asked?.provider === provider && asked.baseUrl === baseUrl.trim() && asked.apiKey === apiKey;
  const list = useLoaded(
    useCallback(
      async (signal) => (asked ? (await import("../../model/catalog.ts")).listModels(asked, signal) : []),
      [asked],
    ),
  );
  const [query, setQuery] = useState("");
  const models = isAsked && list.state === "ready" ? list.value : [];
  const matches = searchModels(models, query);
  const chosen = models.find(({ id }) => id === model);

  function onOpenChange(open: boolean) {
    if (!open) setQuery("");
    else if (canList && (!isAsked || list.state === "failed")) setAsked({ provider, baseUrl: baseUrl.trim(), apiKey });
  }

  function remark(): string | undefined {
    if (!isAsked) return "Enter the endpoint to list its models.";
    if (list.state !== "ready")
      return list.state === "loading" ? "Loading the list" : "The list could not be loaded. Type the model's id.";
    if (models.length === 0) return "This endpoint lists no models. Type the model's id.";
    if (matches.length === 0) return "Not in the list. It will be used as typed.";
    return matches.length > MOST_OPTIONS
      ? `${counted(matches.length - MOST_OPTIONS, "more model")}: type to search`
      : undefined;
  }

  const listProblem = isAsked && list.state === "failed" ? list.reason : undefined;
  return (
    <Field
      label="Model"
      size="small"
      hint={(chosen && describeModel(chosen)) || undefined}
      validationMessage={fault ?? listProblem}
      validationState={fault ? "error" : listProblem ? "warning" : "none"}
    >
      <Combobox
        className={styles.root}
        listbox={{ className: styles.list }}
        freeform
        placeholder="Search, or type an id"
        spellCheck={false}
        value={model}
        selectedOptions={[model]}
        onOpenChange={(_, { open }) => onOpenChange(open)}
        onOptionSelect={(_, { optionValue }) => optionValue && onChange(optionValue)}
        onChange={({ target }) => {
          setQuery(target.value);
          onChange(target.value);
        }}
      >
        {matches.slice(0, MOST_OPTIONS).map((facts) => (
          <Option key={facts.id} value={facts.id} text={facts.id} checkIcon={null}>
            <span className={shared.tight}>
              {facts.id} <span className={shared.muted}>{describeModel(facts)}</span>
            </span>
          </Option>
        ))}
        {remark() && (
          <Option disabled value="" text="" checkIcon={null}>
            <span className={shared.muted}>{remark()}</span>
          </Option>
        )}
      </Combobox>
    </Field>
  );
}
