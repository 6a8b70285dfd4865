import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import sirv from "sirv";
import { CONNECTORS_PATH } from "../../assistant/connectors/local-server.ts";
import type { ModelChoice } from "../../model/choice.ts";
import { INCLUDED_FOLDER, INCLUDED_MODEL_PATH, TOKEN_PARAMETER } from "../../model/included.ts";
import type { ConnectorRoutes } from "./connector-routes.ts";
import type { Launch } from "./launch.ts";
import { relay } from "./relay.ts";
import { sendError, sendJson } from "./respond.ts";

/** Any other name was pointed at this machine by someone else's DNS. */
const OWN_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;
const ICON = /\.(png|svg|ico)$/;

const NOT_LAUNCHED =
  "This page lacks the launch token of Crossfoot's server. Open the address that the server printed. In Excel, load the manifest that `npm run excel` wrote.";

interface Site {
  readonly folder: string;
  readonly scheme: "http" | "https";
  readonly upstream: ModelChoice | undefined;
  readonly launch: Launch;
  readonly connectors: ConnectorRoutes;
}

export function routes({ folder, scheme, upstream, launch, connectors }: Site): RequestListener {
  // `dev` looks for each file afresh, so a rebuild needs no restart.
  const files = sirv(folder, { dev: true, etag: true, setHeaders: allowCaching });

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, path = "", query = ""] = /^([^?]*)(.*)/.exec(request.url ?? "") ?? [];
    const isRelayed = path.startsWith(INCLUDED_FOLDER) && path !== INCLUDED_MODEL_PATH;
    const refusal = refusalOf(request, scheme, isRelayed);
    response.setHeader("x-content-type-options", "nosniff");
    if (refusal) return sendError(response, 403, refusal);
    const isForConnector = `${path}/`.startsWith(`${CONNECTORS_PATH}/`);
    if (isRelayed && (upstream || isForConnector) && !launch.admits(request.headers.authorization))
      return sendError(response, 403, NOT_LAUNCHED);
    if (isForConnector) return connectors.answer(request, response, path);
    if (isRelayed && upstream) return relay(request, response, upstream);
    if (isRelayed) return sendError(response, 404, "Start Crossfoot with CROSSFOOT_MODEL set, to have it relay.");
    if (request.method !== "GET" && request.method !== "HEAD") return sendError(response, 405, "Files are read-only.");
    if (path === INCLUDED_MODEL_PATH) {
      return sendJson(response, 200, upstream ? { provider: upstream.provider, model: upstream.model } : null);
    }
    const ticket = path === "/" ? new URLSearchParams(query).get("ticket") : null;
    if (ticket !== null) {
      const token = launch.redeem(ticket);
      if (!token) return sendError(response, 403, "This address works once. Open the one that the server printed.");
      response
        .writeHead(302, { location: `/workbench/?${TOKEN_PARAMETER}=${token}`, "cache-control": "no-store" })
        .end();
    } else if (path === "/") response.writeHead(302, { location: `/workbench/${query}` }).end();
    else files(request, response);
  }

  // A broken connection is passed on as one, so that half a reply cannot look whole.
  return (request, response) => route(request, response).catch(() => response.destroy());
}

function refusalOf({ headers, url = "" }: IncomingMessage, scheme: string, isRelayed: boolean): string | undefined {
  const { host = "", origin, "sec-fetch-site": site = "none" } = headers;
  if (!OWN_HOST.test(host)) return "Crossfoot answers only as localhost or 127.0.0.1.";
  // Excel on the web loads the ribbon's icons from its own origin.
  if (!isRelayed && ICON.test(url.replace(/\?.*/, ""))) return undefined;
  const isForeign = origin !== undefined && origin !== `${scheme}://${host}`;
  // Another site's <img> or link sends no Origin.
  const isEmbedded = isRelayed && site !== "same-origin" && site !== "none";
  return isForeign || isEmbedded ? "Crossfoot answers only its own pages." : undefined;
}

/** Office will not show an icon that it may not cache. Built assets have their hash in their name. */
function allowCaching(response: ServerResponse, path: string): void {
  if (ICON.test(path)) response.setHeader("cache-control", "public, max-age=86400");
  else if (path.startsWith("/assets/")) response.setHeader("cache-control", "public, max-age=31536000, immutable");
}
