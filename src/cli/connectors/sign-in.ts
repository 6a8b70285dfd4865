import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { SignInWindow } from "../../assistant/connectors/reach.ts";

const PATIENCE_MS = 300_000;

/** Listens on loopback for the browser's return. `show` gets the user to the page. */
export async function loopbackSignIn(show: (page: URL) => void, port = 0): Promise<SignInWindow> {
  const returns = new EventEmitter();
  const server = createServer(({ url = "" }, response) => {
    const query = new URLSearchParams(url.replace(/^[^?]*/, ""));
    const isOurs = returns.emit(`state ${query.get("state")}`, query);
    response.writeHead(isOurs ? 200 : 404, { "content-type": "text/plain", connection: "close" });
    response.end(isOurs ? "You can close this page, and go back to Crossfoot." : "This is not Crossfoot's sign-in.");
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    redirectUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    async visit(page, state, signal) {
      const returned = once(returns, `state ${state}`, {
        signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]),
      });
      show(page);
      const [query] = await returned.catch(() => Promise.reject(new Error("nobody signed in.")));
      return query;
    },
    close: () => void server.close(),
  };
}
