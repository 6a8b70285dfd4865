import { Field, makeStyles, Select, tokens } from "@fluentui/react-components";
import { useState } from "react";
import { usePane } from "../context.ts";
import { ModelForm } from "./model-form.tsx";
import { useSettings } from "./use-settings.ts";

const useStyles = makeStyles({
  nested: { paddingLeft: "10px", borderLeft: `2px solid ${tokens.colorNeutralStroke2}` },
});

export function SubagentModel() {
  const styles = useStyles();
  const { report } = usePane();
  const { settings, usesIncluded, change } = useSettings();
  const [isChoosing, setChoosing] = useState(false);
  const isSeparate = !usesIncluded && (isChoosing || settings.subagentModel !== undefined);
  const hint = usesIncluded
    ? "On the included model, every role runs that model. Choose your own model to set this."
    : "A model from another lab does not share the reasoning behind an error, so it makes a better Reviewer.";

  function choose(separate: boolean) {
    setChoosing(separate);
    if (!separate) change({ subagentModel: undefined }).catch(report);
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
      {isSeparate && (
        <div className={styles.nested}>
          <ModelForm
            name="Subagent model"
            saveLabel="Save"
            saved={settings.subagentModel}
            suggested={settings.model && { ...settings.model, model: "" }}
            onSave={(subagentModel) => change({ subagentModel })}
          />
        </div>
      )}
    </>
  );
}
