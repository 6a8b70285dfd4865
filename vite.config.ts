import { readdirSync, readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { homedir } from "node:os";
import { fileURLToPath } from "node:url";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin, type UserConfig } from "vite";
import manifest from "./package.json" with { type: "json" };
import { ConnectorRoutes } from "./src/cli/server/connector-routes.ts";
import { addInToken, Launch } from "./src/cli/server/launch.ts";
import { routes } from "./src/cli/server/routes.ts";
import { upstreamFrom } from "./src/cli/server/upstream.ts";
import { INCLUDED_FOLDER, TOKEN_PARAMETER } from "./src/model/included.ts";

const at = (path: string) => fileURLToPath(new URL(path, import.meta.url));

const isOurs = (path: string) => path === "/" || path.startsWith(INCLUDED_FOLDER);

/** Gives Vite's development server the relay, and lets hot reload through the pages' content security policy. */
const devPlugin = (): Plugin => ({
  name: "crossfoot-dev",
  apply: "serve",
  async configureServer({ middlewares, config, httpServer }) {
    const scheme = config.server.https ? "https" : "http";
    const upstream = upstreamFrom(process.env);
    const launch = new Launch(config.mode === "excel" ? await addInToken(homedir()) : undefined);
    const connectors = new ConnectorRoutes();
    const answer = routes({ folder: config.publicDir, scheme, upstream, launch, connectors });
    httpServer?.once("close", () => connectors.close());
    httpServer?.once("listening", () => {
      const { port } = httpServer.address() as AddressInfo;
      const address = `${scheme}://localhost:${port}/?${TOKEN_PARAMETER}=${launch.token}`;
      // After Vite's own lines, which clear the screen.
      setTimeout(() => config.logger.info(`  For the included model and connectors, open ${address}`), 100);
    });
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

/** Puts the files that pdf.js reads as it goes beside the build, so that it needs nothing from anywhere else. */
function pdfPlugin(): Plugin {
  const library = at("node_modules/pdfjs-dist/");
  return {
    name: "crossfoot-pdf",
    config: (_, { command }) => ({
      define: {
        "import.meta.env.PDFJS_FOLDER": JSON.stringify(command === "build" ? "../pdfjs/" : `/@fs/${library}`),
      },
    }),
    buildStart() {
      if (this.environment.mode !== "build") return;
      for (const folder of ["cmaps", "standard_fonts", "wasm"])
        for (const name of readdirSync(library + folder)) {
          const source = readFileSync(`${library}${folder}/${name}`);
          this.emitFile({ type: "asset", fileName: `pdfjs/${folder}/${name}`, source });
        }
      if (this.environment.config.build.ssr)
        this.emitFile({ type: "chunk", id: at("src/files/pdf/node-worker.js"), fileName: "assets/node-worker.js" });
    },
  };
}

const site: UserConfig = {
  root: at("src"),
  base: "./",
  publicDir: at("public"),
  plugins: [react(), devPlugin(), pdfPlugin()],
  worker: { format: "es" },
  build: {
    outDir: at("dist/site"),
    emptyOutDir: true,
    license: { fileName: "licenses.md" },
    reportCompressedSize: false,
    // It would be a request of its own before the pane opens, and only makes old browsers load sooner.
    modulePreload: { polyfill: false },
    // The workbench's grid is one large chunk, which the Excel pane never loads.
    chunkSizeWarningLimit: 8000,
    rolldownOptions: {
      input: ["pane", "workbench"].flatMap((folder) =>
        ["index", "sign-in"].map((page) => at(`src/${folder}/${page}.html`)),
      ),
    },
  },
};

const commandLine: UserConfig = {
  publicDir: false,
  plugins: [pdfPlugin()],
  // Bundling makes start-up and installing quick. `dependencies` holds only what cannot be bundled: native code, and
  // packages that read files lying beside them.
  ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
  build: {
    ssr: at("src/cli/crossfoot.ts"),
    target: "node20",
    outDir: at("dist/cli"),
    ssrEmitAssets: true,
    emptyOutDir: true,
    license: { fileName: "licenses.md" },
    reportCompressedSize: false,
  },
};

/** `npm run dev`. The mode `excel` serves at the manifest's address, over the HTTPS that Excel needs. */
async function development(mode: string): Promise<UserConfig> {
  const optimizeDeps = {
    // A package that is first found in a worker would reload the page in mid-run.
    entries: ["*/index.html", "**/*.worker.ts"],
    // Native code, which only the command line loads.
    exclude: ["@napi-rs/canvas"],
  };
  const shared: UserConfig = { ...site, logLevel: "info", appType: "mpa", optimizeDeps };
  if (mode !== "excel") return shared;
  const { getHttpsServerOptions } = await import("office-addin-dev-certs");
  return { ...shared, server: { port: 3000, strictPort: true, https: await getHttpsServerOptions() } };
}

export default defineConfig(({ command, mode }) =>
  command === "serve" ? development(mode) : { logLevel: "warn", ...(mode === "cli" ? commandLine : site) },
);
