import { Button, mergeClasses, ProgressBar } from "@fluentui/react-components";
import { ArrowSync16Regular, Edit16Regular } from "@fluentui/react-icons";
import { useEffect, useEffectEvent, useState } from "react";
import type { Connector, Connectors } from "../../assistant/connectors/connectors.ts";
import { NeedsSignIn } from "../../assistant/connectors/failures.ts";
import { addressOf } from "../../assistant/connectors/server.ts";
import { dotted } from "../../base/wording.ts";
import { useAssistant } from "../context.ts";
import { DeleteButton } from "../parts/confirm.tsx";
import { IconButton } from "../parts/icon-button.tsx";
import { Problem } from "../parts/problem.tsx";
import { useSharedStyles } from "../styles.ts";
import { useAction } from "../use-action.ts";
import { ConnectorForm } from "./connector-form.tsx";
import { ConnectorTools } from "./connector-tools.tsx";
import { openSignInWindow } from "./sign-in-window.ts";

interface Props {
  connectors: Connectors;
  connector: Connector;
  /** It has just been added, so its tools are fetched. */
  isNew: boolean;
}

export function ConnectorRow({ connectors, connector, isNew }: Props) {
  const shared = useSharedStyles();
  const { host } = useAssistant().workbook;
  const { id, name, server, account } = connector;
  const { run, busy, problem } = useAction();
  const [isEditing, setEditing] = useState(false);
  const [isRefused, setRefused] = useState(false);
  const [stopper, setStopper] = useState<AbortController>();

  const attempt = (work: (signal: AbortSignal) => Promise<void>) =>
    run(async () => {
      const stop = new AbortController();
      setStopper(stop);
      try {
        await work(stop.signal);
        setRefused(false);
      } catch (error) {
        if (error instanceof NeedsSignIn) setRefused(true);
        if (!stop.signal.aborted) throw error;
      }
    });
  const refresh = () => void attempt((signal) => connectors.refresh(id, signal));
  const refreshIfNew = useEffectEvent(refresh);
  useEffect(() => {
    if (isNew) refreshIfNew();
  }, [isNew]);

  const isSignedIn = account?.tokens !== undefined && !isRefused;
  const canSignIn = "url" in server && !server.headers && !isSignedIn;
  return (
    <li className={mergeClasses(shared.tight, shared.ruled)} aria-label={name}>
      <div className={shared.row}>
        <h3 className={mergeClasses(shared.strong, shared.grow)}>{name}</h3>
        <IconButton label={`Fetch the tools of ${name}`} icon={<ArrowSync16Regular />} onClick={refresh} />
        <IconButton label={`Edit ${name}`} icon={<Edit16Regular />} onClick={() => setEditing(true)} />
        <DeleteButton name={name} onDelete={() => connectors.remove(id)}>
          Crossfoot will forget the server, and its token or sign-in.
        </DeleteButton>
      </div>
      <div className={shared.row}>
        <p className={mergeClasses(shared.muted, shared.grow)}>
          {dotted(addressOf(server), isSignedIn && "signed in")}
        </p>
        {busy && (
          <Button size="small" onClick={() => stopper?.abort()}>
            Stop
          </Button>
        )}
        {!busy && canSignIn && (
          <Button
            size="small"
            appearance={isRefused ? "primary" : "subtle"}
            onClick={() => attempt((signal) => connectors.signIn(id, openSignInWindow(host), signal))}
          >
            Sign in
          </Button>
        )}
        {!busy && isSignedIn && (
          <Button size="small" appearance="subtle" onClick={() => run(() => connectors.signOut(id))}>
            Sign out
          </Button>
        )}
      </div>
      {busy && <ProgressBar aria-label={`Waiting for ${name}`} />}
      <Problem text={problem} />
      {isEditing ? (
        <ConnectorForm
          saved={connector}
          onSave={(...edited) => connectors.save(...edited, id).then(refresh)}
          onClose={() => setEditing(false)}
        />
      ) : (
        <ConnectorTools
          tools={connector.tools}
          startsOpen={isNew}
          onSet={(toolId, isOn) => connectors.setOn(id, [toolId], isOn)}
        />
      )}
    </li>
  );
}
