import { DEFAULT_TURN_LIMIT } from "../../assistant/settings.ts";
import { NumberSetting } from "./number-setting.tsx";
import { SubagentModel } from "./subagent-model.tsx";
import { useSettings } from "./use-settings.ts";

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
