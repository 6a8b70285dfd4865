import type { ServerResponse } from "node:http";

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json", "cache-control": "no-store" });
  response.end(JSON.stringify(body));
}

/** In the shape of a model endpoint's errors, so that the pane reads ours as it does theirs. */
export function sendError(response: ServerResponse, status: number, message: string, code?: string): void {
  sendJson(response, status, { error: { message, code } });
}
