import { defineConfig } from "vitest/config";

// Timeouts only catch hangs. Speed is measured by the benchmarks.
const patient = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 30_000 } } };

const MOCKS_MODULES = ["test/server/serve.test.ts", "test/hosts/excel/command.test.ts"];

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...patient,
          name: "fast",
          isolate: false,
          restoreMocks: true,
          unstubEnvs: true,
          unstubGlobals: true,
          include: ["test/**/*.test.{ts,tsx}"],
          exclude: ["test/{browser,cli}/**", ...MOCKS_MODULES],
        },
      },
      { test: { ...patient, name: "mocked", include: MOCKS_MODULES } },
      {
        test: {
          ...patient,
          name: "browser",
          include: ["test/browser/**/*.test.ts"],
          globalSetup: "test/support/build-site.ts",
        },
      },
      {
        test: { ...patient, name: "cli", include: ["test/cli/**/*.test.ts"], globalSetup: "test/support/build-cli.ts" },
      },
    ],
  },
});
