import { fileURLToPath } from "node:url";
import react from "@vitejs/plugin-react";
import { defineConfig, type UserConfig } from "vite";

const at = (path: string) => fileURLToPath(new URL(path, import.meta.url));

const site: UserConfig = {
  root: at("src"),
  base: "./",
  publicDir: at("public"),
  plugins: [react()],
  worker: { format: "es" },
  build: {
    outDir: at("dist/site"),
    emptyOutDir: true,
    reportCompressedSize: false,
    // The workbench's grid is one large chunk, which the Excel pane never loads.
    chunkSizeWarningLimit: 8000,
    rolldownOptions: { input: [at("src/pane/index.html"), at("src/workbench/index.html")] },
  },
};

const commandLine: UserConfig = {
  publicDir: false,
  // Bundling makes start-up quick. What stays outside is native code, or reads files that lie beside it.
  ssr: { noExternal: true, external: ["@napi-rs/canvas", "@fontsource/carlito", "office-addin-dev-certs", "open"] },
  build: {
    ssr: at("src/cli/crossfoot.ts"),
    target: "node20",
    outDir: at("dist/cli"),
    emptyOutDir: true,
    reportCompressedSize: false,
  },
};

export default defineConfig(({ mode }) => ({ logLevel: "warn", ...(mode === "cli" ? commandLine : site) }));
