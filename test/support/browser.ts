import { type BrowserContextOptions, chromium } from "playwright-core";
import { findBrowser } from "../../.ci/browser.mjs";

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

const leavesMachine = (url: URL) => /^(http|ws)s?:$/.test(url.protocol) && !LOOPBACK.includes(url.hostname);

/**
 * Headless Chromium whose pages reach loopback only. `blocked` lists every other address that they asked for.
 * A route added later, such as the one that stands in for Microsoft's CDN, is asked first.
 */
export async function launchBrowser() {
  const executablePath = await findBrowser();
  if (!executablePath) throw new Error("No Chromium was found. Run `npm test`, or set CHROMIUM_PATH.");
  const browser = await chromium.launch({ executablePath, args: QUIET });
  const blocked: string[] = [];

  /** A page in a context of its own, so with empty storage. */
  async function newPage(options: BrowserContextOptions = {}) {
    // A click on something that is still sliding into place can land beside it.
    const context = await browser.newContext({ serviceWorkers: "block", reducedMotion: "reduce", ...options });
    await context.route(leavesMachine, (route) => {
      blocked.push(route.request().url());
      return route.abort();
    });
    await context.routeWebSocket(leavesMachine, (socket) => {
      blocked.push(socket.url());
      return socket.close();
    });
    return context.newPage();
  }

  return { newPage, blocked, close: () => browser.close() };
}
