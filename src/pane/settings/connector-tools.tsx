import { Checkbox } from "@fluentui/react-components";
import { oneLine } from "../../analysis/reading/notation.ts";
import type { ConnectorTool } from "../../assistant/connectors/listing.ts";
import { counted, dotted } from "../../base/wording.ts";
import { Callout } from "../parts/callout.tsx";
import { Disclosure } from "../parts/disclosure.tsx";
import { ToolDescription } from "../parts/tool-description.tsx";
import { useSharedStyles } from "../styles.ts";

const WARNINGS: Partial<Record<ConnectorTool["state"], string>> = {
  changed: "Off, as its description has changed. Read it before you turn it on again.",
  unusable: "Its arguments are described wrongly, or at too great a length for a model.",
};

interface Props {
  tools: readonly ConnectorTool[];
  startsOpen: boolean;
  onSet: (toolId: string, isOn: boolean) => void;
}

export function ConnectorTools({ tools, startsOpen, onSet }: Props) {
  const shared = useSharedStyles();
  const count = (wanted: ConnectorTool["state"]) => tools.filter(({ state }) => state === wanted).length;
  if (tools.length === 0) return <p className={shared.muted}>No tools are known.</p>;
  const changed = count("changed");
  const summary = dotted(`${count("on")} of ${counted(tools.length, "tool")} on`, changed > 0 && `${changed} changed`);
  return (
    <Disclosure summary={summary} startsOpen={startsOpen}>
      <ul className={shared.list} aria-label="Tools">
        {tools.map(({ id, name, description, parameters, state }) => (
          <li key={id}>
            <Disclosure
              summary={oneLine(name)}
              startsOpen={state === "changed"}
              beside={
                <Checkbox
                  aria-label={`Use ${oneLine(name)}`}
                  checked={state === "on"}
                  disabled={state === "unusable"}
                  onChange={(_, { checked }) => onSet(id, checked === true)}
                />
              }
            >
              {WARNINGS[state] && <Callout tone="warning">{WARNINGS[state]}</Callout>}
              <ToolDescription description={description} parameters={state === "unusable" ? undefined : parameters} />
            </Disclosure>
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}
