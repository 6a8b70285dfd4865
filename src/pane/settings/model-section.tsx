import { Radio, RadioGroup } from "@fluentui/react-components";
import { useState } from "react";
import { usePane } from "../context.ts";
import { ModelForm } from "./model-form.tsx";
import { StatedFactsSettings } from "./stated-facts.tsx";
import { useSettings } from "./use-settings.ts";

export function ModelSection() {
  const { report } = usePane();
  const { settings, includedModel, usesIncluded, change } = useSettings();
  const [isChoosingOwn, setChoosingOwn] = useState(false);
  const showsOwn = isChoosingOwn || !usesIncluded;
  const shown = showsOwn ? settings.model : includedModel;

  function choose(own: boolean) {
    setChoosingOwn(own);
    change({ preferOwnModel: own && settings.model !== undefined }).catch(report);
  }

  return (
    <>
      {includedModel && (
        <RadioGroup
          aria-label="Whose model"
          value={showsOwn ? "own" : "included"}
          onChange={(_, { value }) => choose(value === "own")}
        >
          <Radio value="included" label={`Included model: ${includedModel.model}`} />
          <Radio value="own" label="My own model" />
        </RadioGroup>
      )}
      {showsOwn && (
        <ModelForm
          name="Model"
          saveLabel="Save"
          saved={settings.model}
          onSave={(model, entered) => change({ model, preferOwnModel: true }, entered)}
        />
      )}
      {shown && <StatedFactsSettings choice={shown} />}
    </>
  );
}
