import { Button, Field, Input, Select, Textarea } from "@fluentui/react-components";
import { type SubmitEvent, useState } from "react";
import type { Connector } from "../../assistant/connectors/connectors.ts";
import { sameHost } from "../../model/choice.ts";
import { Disclosure } from "../parts/disclosure.tsx";
import { Problem } from "../parts/problem.tsx";
import { useSharedStyles } from "../styles.ts";
import { useAction } from "../use-action.ts";
import { type Fields, fieldsOf, serverFrom } from "./connector-fields.ts";

interface Props {
  saved?: Connector;
  onSave: (name: string, server: object) => Promise<void>;
  onClose: () => void;
}

export function ConnectorForm({ saved, onSave, onClose }: Props) {
  const shared = useSharedStyles();
  const [start] = useState(() => fieldsOf(saved));
  const [edited, setEdited] = useState<Partial<Fields>>({});
  const { run, problem } = useAction();
  const isMoved = start.token !== "" && !sameHost(start.url, edited.url ?? start.url);
  const fields = { ...start, ...(isMoved && { token: "" }), ...edited };
  const bind = (field: keyof Fields) => ({
    value: fields[field],
    spellCheck: false,
    autoComplete: "off",
    onChange: (_: unknown, { value }: { value: string }) => setEdited({ ...edited, [field]: value }),
  });

  function save(event: SubmitEvent) {
    event.preventDefault();
    run(async () => {
      await onSave(fields.name, serverFrom(fields));
      onClose();
    });
  }

  const tokenHint = isMoved
    ? "Cleared, since a token belongs to the host it was entered for."
    : "Leave it empty to sign in, or if the server is open.";
  return (
    <form className={shared.stack} aria-label="Connector" noValidate onSubmit={save}>
      <Field label="Name" size="small">
        <Input autoFocus {...bind("name")} />
      </Field>
      <Field label="Kind" size="small">
        <Select {...bind("kind")}>
          <option value="web">A server on the web</option>
          <option value="program">A program on this computer</option>
        </Select>
      </Field>
      {fields.kind === "web" ? (
        <>
          <Field label="Address" size="small">
            <Input type="url" placeholder="https://example.com/mcp" {...bind("url")} />
          </Field>
          <Field label="Token (optional)" size="small" hint={tokenHint}>
            <Input type="password" {...bind("token")} />
          </Field>
          <Disclosure summary="More" startsOpen={Boolean(start.header || start.clientId)}>
            <Field label="Header for the token" size="small" hint="If it is not Authorization: Bearer.">
              <Input placeholder="X-API-Key" {...bind("header")} />
            </Field>
            <Field label="OAuth client ID" size="small" hint="If the server's owner gave you one.">
              <Input {...bind("clientId")} />
            </Field>
          </Disclosure>
        </>
      ) : (
        <>
          <Field label="Command" size="small" hint="Saving runs it, with all your rights. Add only what you trust.">
            <Input placeholder="npx -y some-mcp-server" {...bind("command")} />
          </Field>
          <Field label="Environment (optional)" size="small" hint="One NAME=value on each line.">
            <Textarea rows={2} {...bind("environment")} />
          </Field>
        </>
      )}
      <div className={shared.row}>
        <Button type="submit" size="small" appearance="primary">
          Save and connect
        </Button>
        <Button size="small" onClick={onClose}>
          Cancel
        </Button>
      </div>
      <Problem text={problem} />
    </form>
  );
}
