import { defineConfig } from "vitest/config";

// Timeouts only catch hangs. Speed is measured by the benchmarks.
const patient = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 30_000 } } };

export default defineConfig({
  test: {
    projects: [
      {
        test: { ...patient, name: "source", include: ["test/**/*.test.{ts,tsx}"], exclude: ["test/{browser,cli}/**"] },
      },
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
