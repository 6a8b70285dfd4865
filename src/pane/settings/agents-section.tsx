import { Button, Field, Select } from "@fluentui/react-components";
import { useState } from "react";
import type { UserAgent } from "../../assistant/assistant.ts";
import { messageOf } from "../../base/wording.ts";
import { useAssistant, useStore } from "../context.ts";
import { FileButton } from "../parts/file-button.tsx";
import { Problem } from "../parts/problem.tsx";
import { useSharedStyles } from "../styles.ts";
import { useAction } from "../use-action.ts";
import { AgentEditor } from "./agent-editor.tsx";
import { AgentRow } from "./agent-row.tsx";

const TEMPLATE = `---
name: my-agent
description: When the main agent should send this one.
readonly: true
---
What it should do, and what it should report.
`;

export function AgentsSection() {
  const shared = useSharedStyles();
  const { agents } = useAssistant();
  const list = useStore(agents.list);
  const [scope, setScope] = useState<UserAgent["scope"]>("profile");
  const [isWriting, setWriting] = useState(false);
  const { run, problem } = useAction();

  /** One bad file does not keep the others out. */
  async function importFiles(files: File[]) {
    const failures: string[] = [];
    for (const file of files) {
      await agents
        .save({ name: file.name, text: await file.text() }, scope)
        .catch((error) => failures.push(messageOf(error)));
    }
    if (failures.length > 0) throw new Error(failures.join(" "));
  }

  return (
    <>
      <p className={shared.muted}>
        Your own sub-agents, as Markdown files. Those of Claude Code and Cursor work as they are.
      </p>
      {list.length > 0 && (
        <ul className={shared.list} aria-label="Your agents">
          {list.map((agent) => (
            <AgentRow key={`${agent.scope}/${agent.name}`} agent={agent} />
          ))}
        </ul>
      )}
      <Field label="Keep new agents in" size="small">
        <Select value={scope} onChange={(_, { value }) => setScope(value === "workbook" ? value : "profile")}>
          <option value="profile">My profile, for every workbook</option>
          <option value="workbook">This workbook, to travel with it</option>
        </Select>
      </Field>
      {isWriting ? (
        <AgentEditor
          text={TEMPLATE}
          onSave={(text) => agents.save({ name: "my-agent.md", text }, scope)}
          onClose={() => setWriting(false)}
        />
      ) : (
        <div className={shared.row}>
          <FileButton
            label="Import agents"
            accept=".md,.markdown,.txt"
            onPick={(files) => run(() => importFiles(files))}
          />
          <Button size="small" onClick={() => setWriting(true)}>
            Write one
          </Button>
        </div>
      )}
      <Problem text={problem} />
    </>
  );
}
