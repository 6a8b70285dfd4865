import { makeStyles } from "@fluentui/react-components";
import { Fragment, useState } from "react";
import { formatCount } from "../../agent/cost.ts";
import { type ModelChoice, modelKey, type Price, type StatedFacts } from "../../model/choice.ts";
import { LEAST_CONTEXT } from "../../model/model.ts";
import { useSharedStyles } from "../styles.ts";
import { NumberSetting } from "./number-setting.tsx";
import { useSettings } from "./use-settings.ts";

const PRICE_PARTS = [
  { name: "input", label: "Input" },
  { name: "output", label: "Output" },
  { name: "cachedInput", label: "Cached" },
] as const;

const useStyles = makeStyles({
  group: { margin: 0, padding: 0, border: 0, minWidth: 0, "& legend": { padding: 0 } },
  parts: { display: "grid", gridTemplateColumns: "repeat(3, minmax(0, 1fr))", alignItems: "start", gap: "6px" },
});

function useStated(key: string) {
  const { settings, change } = useSettings();
  const stated = settings.stated?.[key];
  const state = (changed: StatedFacts) => change({ stated: { ...settings.stated, [key]: { ...stated, ...changed } } });
  return { stated, state };
}

function PriceSetting({ model }: { model: { id: string; key: string } }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { stated, state } = useStated(model.key);
  // Half a price would count too little, so it waits here for its other half.
  const [half, setHalf] = useState<Partial<Price>>();
  const shown = half ?? stated?.price;

  async function enter({ input, output, cachedInput }: Partial<Price>) {
    const price = input !== undefined && output !== undefined ? { input, output, cachedInput } : undefined;
    setHalf({ input, output, cachedInput });
    await state({ price });
    if (price || (input ?? output ?? cachedInput) === undefined) setHalf(undefined);
  }

  return (
    <fieldset className={styles.group}>
      <legend className={shared.small}>Price of {model.id}, in US$ per million tokens</legend>
      <div className={styles.parts}>
        {PRICE_PARTS.map(({ name, label }) => (
          <NumberSetting
            key={name}
            label={label}
            placeholder={name === "cachedInput" ? "As input" : ""}
            kind="price"
            value={shown?.[name]}
            onChange={(value) => enter({ ...shown, [name]: value })}
          />
        ))}
      </div>
      <div className={shared.muted}>Give both input and output, if the endpoint lists no price.</div>
    </fieldset>
  );
}

export function TokenCapSetting() {
  const { settings, change } = useSettings();
  return (
    <NumberSetting
      label="Token cap per run"
      hint="Tokens sent and received, sub-agents included. It needs no price."
      placeholder="No cap"
      kind="whole"
      value={settings.tokenCap}
      onChange={(tokenCap) => change({ tokenCap })}
    />
  );
}

/** What the user can say of a saved model. */
export function StatedFactsSettings({ choice }: { choice: ModelChoice }) {
  const key = modelKey(choice);
  const { stated, state } = useStated(key);
  return (
    <Fragment key={key}>
      <NumberSetting
        label={`Context size of ${choice.model}, in tokens`}
        hint={`Earlier messages are summarised to stay within it. A run needs ${formatCount(LEAST_CONTEXT)}.`}
        placeholder="As the endpoint says"
        kind="whole"
        value={stated?.contextTokens}
        onChange={(contextTokens) => state({ contextTokens })}
      />
      <PriceSetting model={{ id: choice.model, key }} />
    </Fragment>
  );
}

/** The two ways on from a spending cap that cannot count. */
export function CapOffer({ model }: { model: { id: string; key: string } }) {
  return (
    <>
      <PriceSetting model={model} />
      <TokenCapSetting />
    </>
  );
}
