import { createServer } from "vite";

/** Loads a module that reaches the assistant, which imports its prompts as text and so takes Vite. */
export async function withSource(path, use) {
  const server = { middlewareMode: true, hmr: false, ws: false, watch: null };
  const vite = await createServer({
    configFile: false,
    logLevel: "error",
    server,
    optimizeDeps: { noDiscovery: true },
  });
  try {
    await use(await vite.ssrLoadModule(path));
  } finally {
    await vite.close();
  }
}
