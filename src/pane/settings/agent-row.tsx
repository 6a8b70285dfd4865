import { Button, mergeClasses } from "@fluentui/react-components";
import { ArrowDownload16Regular, Edit16Regular } from "@fluentui/react-icons";
import { useState } from "react";
import type { UserAgent } from "../../assistant/assistant.ts";
import { counted, dotted } from "../../base/wording.ts";
import { useAssistant } from "../context.ts";
import { download } from "../download.ts";
import { Callout } from "../parts/callout.tsx";
import { DeleteButton } from "../parts/confirm.tsx";
import { Disclosure } from "../parts/disclosure.tsx";
import { IconButton } from "../parts/icon-button.tsx";
import { Problem } from "../parts/problem.tsx";
import { Verbatim } from "../parts/verbatim.tsx";
import { useSharedStyles } from "../styles.ts";
import { useAction } from "../use-action.ts";
import { AgentEditor } from "./agent-editor.tsx";

/** The whole description is in the file, under Read. */
const LONGEST_SHOWN = 240;

const SCOPES: Readonly<Record<UserAgent["scope"], string>> = { profile: "your profile", workbook: "this workbook" };

const STATES: Readonly<Record<UserAgent["state"], string>> = {
  on: "On",
  off: "Off until you enable it",
  shadowed: "Replaced by the workbook's",
  skipped: "Skipped",
};

export function AgentRow({ agent }: { agent: UserAgent }) {
  const shared = useSharedStyles();
  const { agents } = useAssistant();
  const [isEditing, setEditing] = useState(false);
  const { run, problem } = useAction();
  const { name, description, scope, state, text, tools } = agent;
  const fileName = `${name}.md`;
  const isOff = state === "off";

  return (
    <li className={mergeClasses(shared.tight, shared.ruled)}>
      <div className={shared.row}>
        <h3 className={mergeClasses(shared.strong, shared.grow)}>/{name}</h3>
        <IconButton label={`Edit ${name}`} icon={<Edit16Regular />} onClick={() => setEditing(true)} />
        <IconButton
          label={`Export ${name}`}
          icon={<ArrowDownload16Regular />}
          onClick={() => download(fileName, new Blob([text], { type: "text/markdown" }))}
        />
        <DeleteButton name={name} onDelete={() => run(() => agents.delete(agent))}>
          The agent will be removed from {SCOPES[scope]}.
        </DeleteButton>
      </div>
      <span className={shared.small}>
        {description.length > LONGEST_SHOWN ? `${description.slice(0, LONGEST_SHOWN)}…` : description}
      </span>
      <p className={shared.muted}>{dotted(STATES[state], `in ${SCOPES[scope]}`)}</p>
      {agent.warnings.map((warning) => (
        <Callout key={warning} tone="warning">
          {warning}
        </Callout>
      ))}
      {isEditing ? (
        <AgentEditor
          text={text}
          onSave={(edited) => agents.save({ name: fileName, text: edited }, scope, agent)}
          onClose={() => setEditing(false)}
        />
      ) : (
        <Disclosure summary={dotted(isOff ? "Read and enable" : "Read", counted(tools.length, "tool"))}>
          <Verbatim label={fileName}>{text}</Verbatim>
          <p className={shared.muted}>Tools: {tools.join(", ") || "none"}</p>
          {scope === "workbook" && state !== "skipped" && (
            <Button
              size="small"
              appearance={isOff ? "primary" : "secondary"}
              onClick={() => run(() => agents.setEnabled(agent, isOff))}
            >
              {isOff ? "Enable" : "Turn off"}
            </Button>
          )}
        </Disclosure>
      )}
      <Problem text={problem} />
    </li>
  );
}
