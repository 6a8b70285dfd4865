import { Button } from "@fluentui/react-components";
import { useState } from "react";
import type { Connectors } from "../../assistant/connectors/connectors.ts";
import { useAssistant, useStore } from "../context.ts";
import { Problem } from "../parts/problem.tsx";
import { useSharedStyles } from "../styles.ts";
import { useLoaded } from "../use-loaded.ts";
import { ConnectorForm } from "./connector-form.tsx";
import { ConnectorRow } from "./connector-row.tsx";

function ConnectorList({ connectors }: { connectors: Connectors }) {
  const shared = useSharedStyles();
  const list = useStore(connectors.list);
  const [isAdding, setAdding] = useState(false);
  const [added, setAdded] = useState<readonly string[]>([]);
  return (
    <>
      {list.length > 0 && (
        <ul className={shared.list} aria-label="Your connectors">
          {list.map((connector) => (
            <ConnectorRow
              key={connector.id}
              connectors={connectors}
              connector={connector}
              isNew={added.includes(connector.id)}
            />
          ))}
        </ul>
      )}
      {isAdding ? (
        <ConnectorForm
          onSave={async (name, server) => setAdded([...added, await connectors.save(name, server)])}
          onClose={() => setAdding(false)}
        />
      ) : (
        <div className={shared.row}>
          <Button size="small" onClick={() => setAdding(true)}>
            Add a connector
          </Button>
        </div>
      )}
    </>
  );
}

export function ConnectorsSection() {
  const loaded = useLoaded(useAssistant().connectors);
  return (
    <>
      <p className={useSharedStyles().muted}>
        MCP servers that the agent can ask for data. You choose which tools are on, and see each call before it is sent.
      </p>
      {loaded.state === "ready" && <ConnectorList connectors={loaded.value} />}
      {loaded.state === "failed" && <Problem text={loaded.reason} />}
    </>
  );
}
