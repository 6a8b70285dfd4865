import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import type { SecureContextOptions } from "node:tls";
import { TOKEN_PARAMETER } from "../../model/included.ts";
import { textAt } from "../../model/json.ts";
import { ConnectorRoutes } from "./connector-routes.ts";
import { Launch } from "./launch.ts";
import { routes } from "./routes.ts";
import { upstreamFrom } from "./upstream.ts";

export interface ServerOptions {
  /** 0 takes any free port. */
  readonly port: number;
  readonly siteFolder: string;
  readonly tls?: SecureContextOptions;
  /** Where the included model is read from: the process's own by default. */
  readonly environment?: NodeJS.ProcessEnv;
  /** The launch token: a new one by default. */
  readonly token?: string;
}

export interface RunningServer {
  /** The origin, without a trailing slash. */
  readonly url: string;
  readonly includedModel: string | undefined;
  readonly token: string;
  /** The address for the user to open. It holds the token. */
  readonly launchUrl: string;
  /** An address that leads there once. */
  ticketUrl(): string;
  close(): Promise<void>;
}

export function isPortBusy(error: unknown): boolean {
  return textAt(error, "code") === "EADDRINUSE";
}

/** Serves the built site on loopback, and relays the included model and connectors. */
export async function startServer({
  port,
  siteFolder,
  tls,
  environment = process.env,
  token,
}: ServerOptions): Promise<RunningServer> {
  const scheme = tls ? "https" : "http";
  const upstream = upstreamFrom(environment);
  const launch = new Launch(token);
  const connectors = new ConnectorRoutes();
  const listener = routes({ folder: siteFolder, scheme, upstream, launch, connectors });
  const create = () => (tls ? createSecureServer(tls, listener) : createServer(listener));
  const [version4, version6] = [create(), create()];
  const close = async () => {
    await Promise.all([...[version4, version6].map(stop), connectors.close()]);
  };

  await once(version4.listen(port, "127.0.0.1"), "listening");
  const { port: taken } = version4.address() as AddressInfo;
  // Browsers try localhost on IPv6 first, where another program could otherwise answer in our name.
  try {
    await once(version6.listen(taken, "::1"), "listening");
  } catch (error) {
    if (isPortBusy(error)) {
      await close();
      throw error;
    }
  }
  const url = `${scheme}://localhost:${taken}`;
  return {
    url,
    includedModel: upstream?.model,
    token: launch.token,
    launchUrl: `${url}/?${TOKEN_PARAMETER}=${launch.token}`,
    ticketUrl: () => `${url}/?ticket=${launch.newTicket()}`,
    close,
  };
}

function stop(server: Server): Promise<unknown> {
  return new Promise((resolve) => {
    server.close(resolve);
    server.closeAllConnections();
  });
}
