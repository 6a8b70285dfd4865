import type { Plugin } from "vite";
import { INCLUDED_MODEL_PATH, RELAY_PATH } from "../../model/included.ts";
import { routes } from "./routes.ts";
import { upstreamFrom } from "./upstream.ts";

const isOurs = (path: string) => path === "/" || path === INCLUDED_MODEL_PATH || path.startsWith(`${RELAY_PATH}/`);

/** Gives Vite's development server the relay, and lets hot reload through the pages' content security policy. */
export const devPlugin = (): Plugin => ({
  name: "crossfoot-dev",
  apply: "serve",
  configureServer({ middlewares, config }) {
    const scheme = config.server.https ? "https" : "http";
    const answer = routes({ folder: config.publicDir, scheme, upstream: upstreamFrom(process.env) });
    middlewares.use((request, response, next) => {
      if (!isOurs((request.url ?? "").replace(/\?.*/, ""))) return next();
      // With a certificate Vite speaks HTTP/2, which names the host differently.
      request.headers.host ??= request.headers[":authority"]?.toString();
      answer(request, response);
    });
  },
  transformIndexHtml: (page) =>
    page.replace("connect-src", "connect-src ws: wss:").replace("worker-src", "worker-src blob:"),
});
