import { Button, Field, Input, makeStyles, Select, tokens } from "@fluentui/react-components";
import { useState } from "react";
import { DEFAULT_TURN_LIMIT } from "../../assistant/settings.ts";
import { usePane } from "../context.ts";
import { useAction } from "../use-action.ts";
import { ModelForm } from "./model-form.tsx";
import { useSettings } from "./use-settings.ts";

const useStyles = makeStyles({
  nested: { paddingLeft: "10px", borderLeft: `2px solid ${tokens.colorNeutralStroke2}` },
});

interface NumberProps {
  label: string;
  hint: string;
  /** What an empty field means. */
  placeholder: string;
  whole?: boolean;
  value: number | undefined;
  onChange: (value: number | undefined) => Promise<void>;
}

/** A number above zero, saved on Enter or on leaving the field. */
function NumberSetting({ label, hint, placeholder, whole, value, onChange }: NumberProps) {
  const [typed, setTyped] = useState<string>();
  const { run, problem } = useAction();

  async function save() {
    if (typed === undefined) return;
    const text = typed.trim();
    const isNumber = (whole ? /^\d{1,6}$/ : /^\d{0,6}\.?\d{1,4}$/).test(text) && Number(text) > 0;
    if (text !== "" && !isNumber)
      throw new Error(`Not saved. Enter a ${whole ? "whole number above zero" : "number above zero, as in 2.50"}.`);
    await onChange(text === "" ? undefined : Number(text));
    setTyped(undefined);
  }

  return (
    <Field label={label} size="small" hint={hint} validationMessage={problem}>
      <Input
        inputMode={whole ? "numeric" : "decimal"}
        placeholder={placeholder}
        value={typed ?? String(value ?? "")}
        onChange={(_, data) => setTyped(data.value)}
        onBlur={() => run(save)}
        onKeyDown={({ key }) => key === "Enter" && run(save)}
      />
    </Field>
  );
}

function SubagentModel() {
  const styles = useStyles();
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
        <div className={styles.nested}>
          <ModelForm
            name="Subagent model"
            saveLabel="Save"
            saved={settings.subagentModel}
            suggested={settings.model && { ...settings.model, model: "" }}
            onSave={(subagentModel, entered) => change({ subagentModel }, entered)}
          />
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
        hint="A run pauses here, sub-agents included. It needs an endpoint that gives prices."
        placeholder="No cap"
        value={settings.spendingCap}
        onChange={(spendingCap) => change({ spendingCap })}
      />
      <NumberSetting
        label="Turn limit"
        hint="A run pauses after this many requests by the main agent."
        placeholder={String(DEFAULT_TURN_LIMIT)}
        whole
        value={settings.turnLimit}
        onChange={(turnLimit = DEFAULT_TURN_LIMIT) => change({ turnLimit })}
      />
    </>
  );
}
