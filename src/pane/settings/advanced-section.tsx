import { Button, Field, makeStyles, mergeClasses, Select, tokens } from "@fluentui/react-components";
import { useState } from "react";
import { DEFAULT_TURN_LIMIT } from "../../assistant/settings.ts";
import { usePane } from "../context.ts";
import { useSharedStyles } from "../styles.ts";
import { ModelForm } from "./model-form.tsx";
import { NumberSetting } from "./number-setting.tsx";
import { StatedFactsSettings, TokenCapSetting } from "./stated-facts.tsx";
import { useSettings } from "./use-settings.ts";

const useStyles = makeStyles({
  nested: { paddingLeft: "10px", borderLeft: `2px solid ${tokens.colorNeutralStroke2}` },
});

function SubagentModel() {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { report } = usePane();
  const { settings, usesIncluded, change } = useSettings();
  const [isChoosing, setChoosing] = useState(false);
  const isSeparate = !usesIncluded && (isChoosing || settings.subagentModel !== undefined);
  const remembered = settings.rememberedSubagentModel;
  const hint = usesIncluded
    ? "On the included model, every role runs that model. Choose your own model to set this."
    : "A model from another lab does not share the reasoning behind an error, so it makes a better Reviewer.";

  function choose(separate: boolean) {
    setChoosing(separate);
    const second = settings.subagentModel ?? remembered;
    change({
      subagentModel: separate ? second : undefined,
      rememberedSubagentModel: separate ? undefined : second,
    }).catch(report);
  }

  return (
    <>
      <Field label="Subagent model" size="small" hint={hint}>
        <Select
          disabled={usesIncluded}
          value={isSeparate ? "separate" : "inherit"}
          onChange={(_, { value }) => choose(value === "separate")}
        >
          <option value="inherit">Same as the primary model</option>
          <option value="separate">Another model</option>
        </Select>
      </Field>
      {remembered && (
        <Button size="small" onClick={() => change({ rememberedSubagentModel: undefined }).catch(report)}>
          Forget {remembered.model} and its key
        </Button>
      )}
      {isSeparate && (
        <div className={mergeClasses(shared.stack, styles.nested)}>
          <ModelForm
            name="Subagent model"
            saveLabel="Save"
            saved={settings.subagentModel}
            suggested={settings.model && { ...settings.model, model: "" }}
            onSave={(subagentModel, entered) => change({ subagentModel }, entered)}
          />
          {settings.subagentModel && <StatedFactsSettings choice={settings.subagentModel} />}
        </div>
      )}
    </>
  );
}

export function AdvancedSection() {
  const { settings, change } = useSettings();
  return (
    <>
      <SubagentModel />
      <NumberSetting
        label="Spending cap per run (US$)"
        hint="A run pauses here, sub-agents included. It needs the model's price."
        placeholder="No cap"
        kind="amount"
        value={settings.spendingCap}
        onChange={(spendingCap) => change({ spendingCap })}
      />
      <TokenCapSetting />
      <NumberSetting
        label="Turn limit"
        hint="A run pauses after this many requests by the main agent."
        placeholder={String(DEFAULT_TURN_LIMIT)}
        kind="whole"
        value={settings.turnLimit}
        onChange={(turnLimit = DEFAULT_TURN_LIMIT) => change({ turnLimit })}
      />
    </>
  );
}
