import { isLoopback } from "./access.ts";
import { Fault } from "./fault.ts";
import { textAt } from "./json.ts";

const DROPPED = /^(ECONNRESET|EPIPE|UND_ERR_SOCKET)$/;
const PROBE_MS = 5000;

const absence = (url: URL) => (isLoopback(url) ? "not-running" : "unreachable");

export function whyNodeFailed(url: URL, error: unknown): Fault {
  const code = textAt(error, "cause.code");
  return new Fault(DROPPED.test(code) ? "cut" : absence(url), code || textAt(error, "cause.message"));
}

/** Works out why a request got no response at all. Node says why; a browser does not, and has to be probed. */
export async function diagnose(
  url: URL,
  headers: Record<string, string>,
  error: unknown,
  stop: AbortSignal,
): Promise<Fault> {
  if (!("document" in globalThis)) return whyNodeFailed(url, error);
  const probe = new AbortController();
  const abort = () => probe.abort();
  const timer = setTimeout(abort, PROBE_MS);
  stop.addEventListener("abort", abort);
  try {
    // The same headers bring the same preflight. If that passes, the connection merely dropped.
    if (await succeeds(fetch(url, { headers, redirect: "manual", signal: probe.signal }))) return new Fault("cut");
    return new Fault((await isListening(url, probe.signal)) ? "cross-origin" : absence(url));
  } finally {
    clearTimeout(timer);
    stop.removeEventListener("abort", abort);
    abort();
  }
}

/**
 * A no-cors request succeeds whenever a server answers, but cannot be told to ignore redirects.
 * So it is made from a blank frame whose policy allows the endpoint alone.
 */
async function isListening(url: URL, signal: AbortSignal): Promise<boolean> {
  const frame = Object.assign(document.createElement("iframe"), { hidden: true });
  const policy = Object.assign(document.createElement("meta"), {
    httpEquiv: "Content-Security-Policy",
    content: `connect-src ${url.origin}`,
  });
  document.body.append(frame);
  try {
    const blank = frame.contentWindow;
    if (!blank) return false;
    blank.document.head.append(policy);
    return await succeeds(blank.fetch(url.href, { mode: "no-cors", credentials: "omit", cache: "no-store", signal }));
  } finally {
    frame.remove();
  }
}

function succeeds(request: Promise<Response>): Promise<boolean> {
  return request.then(
    () => true,
    () => false,
  );
}
