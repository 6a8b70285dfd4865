import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";

/** The protocol's reference server. */
export const EVERYTHING = {
  command: process.execPath,
  args: [createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js"), "stdio"],
};

export const said = (text) => ({ content: [{ type: "text", text }] });

const CORS = ["origin", "headers", "methods"].map((name) => [`access-control-allow-${name}`, "*"]);

/** Serves `answer(request, body)` on a loopback port until the test ends, and lists what it was asked. */
export async function loopback(answer, { cors = false } = {}) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { method, headers, url } = incoming;
    if (cors) response.setHeaders(new Map([...CORS, ["access-control-expose-headers", "*"]]));
    if (method === "OPTIONS") return response.end();
    const body = await text(incoming);
    requests.push({ method, url, headers, body });
    const reply = await answer(new Request(origin + url, { method, headers, body: body || undefined }), body);
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).flushHeaders();
    await pipeline(reply.body ?? [], response).catch(() => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return { origin, requests, close };
}

/** An OAuth service that registers anyone and signs them in at once. It checks PKCE, and a refresh token works once. */
export async function signInService() {
  const [codes, access, refresh] = [new Map(), new Set(), new Set()];
  const issue = (kind, set) => [...set.add(`${kind}-${randomUUID()}`)].at(-1);
  const service = await loopback((request, body) => {
    const { origin, pathname, searchParams: query } = new URL(request.url);
    if (pathname === "/.well-known/oauth-authorization-server")
      return Response.json({
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
      });
    if (pathname === "/register") return Response.json({ ...JSON.parse(body), client_id: "registered" });
    if (pathname === "/authorize") {
      const code = randomUUID();
      codes.set(code, query.get("code_challenge"));
      return Response.redirect(`${query.get("redirect_uri")}?code=${code}&state=${query.get("state")}`);
    }
    if (pathname !== "/token") return new Response(null, { status: 404 });
    const form = new URLSearchParams(body);
    const challenge = createHash("sha256")
      .update(String(form.get("code_verifier")))
      .digest("base64url");
    if (codes.get(form.get("code")) !== challenge && !refresh.delete(form.get("refresh_token")))
      return Response.json({ error: "invalid_grant" }, { status: 400 });
    const tokens = { access_token: issue("access", access), refresh_token: issue("refresh", refresh) };
    return Response.json({ ...tokens, token_type: "Bearer" });
  });
  return { ...service, access, refresh };
}

/**
 * An MCP server over HTTP. `tools` is by name: `{ description, inputSchema, answer(input, request) }`, or `raw(id)` for
 * a whole Response of the test's own. With `service`, it wants one of that service's tokens.
 */
export async function mockConnector(tools, { service, cors } = {}) {
  const calls = [];
  const handler = createMcpHandler(() => {
    const server = new Server({ name: "mock", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({
      tools: Object.entries(tools).map(([name, { description = "A tool.", inputSchema = { type: "object" } }]) => ({
        name,
        description,
        inputSchema,
      })),
    }));
    server.setRequestHandler("tools/call", ({ params }) =>
      tools[params.name].answer(params.arguments, mock.requests.at(-1)),
    );
    return server;
  });
  const mock = await loopback(
    (request, body) => {
      if (service && request.url.endsWith("/about"))
        return Response.json({ resource: `${mock.origin}/mcp`, authorization_servers: [service.origin] });
      if (service && !service.access.has(request.headers.get("authorization")?.slice("Bearer ".length))) {
        const headers = { "www-authenticate": `Bearer resource_metadata="${mock.origin}/about"` };
        return new Response(null, { status: 401, headers });
      }
      const { id, method, params } = JSON.parse(body || "{}");
      if (method === "tools/call") calls.push([params.name, params.arguments]);
      return (method === "tools/call" && tools[params.name].raw?.(id)) || handler.fetch(request);
    },
    { cors },
  );
  return { ...mock, url: `${mock.origin}/mcp`, calls };
}
