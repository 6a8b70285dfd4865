import { availableParallelism } from "node:os";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

// Timeouts only catch hangs. Speed is measured by the benchmarks.
const patient = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 30_000 } } };

// Loading the function library for each file would take longer than the tests, so files share their modules.
const sharing = { isolate: false, restoreMocks: true, unstubEnvs: true, unstubGlobals: true };

/** Long searches, walks over every edit on both hosts, sets of whole builds, and what runs the compiler or a browser. */
const SLOW = [
  "test/agent/{faults,run,small-models}.test.ts",
  "test/checks/{builds,identities,requests,slips}.test.ts",
  "test/files/xlsx/any-edits.test.ts",
  "test/hosts/{agreement,structure-agreement}.test.ts",
  "test/hosts/excel/{changes,chromium,diagnostics,looking,reading,writing}.test.ts",
  "test/tools/{editing,scripts-and-attachments}.test.ts",
  "test/workbook/kinds.test.ts",
  "test/**/*.slow.test.ts",
];
const MOCKS_MODULES = ["test/server/serve.test.ts", "test/hosts/excel/command.test.ts"];

const project = (name: string, test: TestProjectInlineConfiguration["test"]) => ({
  test: { ...patient, name, ...test },
});

export default defineConfig({
  test: {
    // Vitest would leave one of two cores idle.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    projects: [
      project("fast", {
        ...sharing,
        include: ["test/**/*.test.ts"],
        exclude: ["test/{browser,cli}/**", ...SLOW, ...MOCKS_MODULES],
      }),
      project("slow", { ...sharing, include: SLOW }),
      project("mocked", { include: MOCKS_MODULES }),
      project("browser", { include: ["test/browser/**/*.test.ts"], globalSetup: "test/support/build-site.ts" }),
      project("cli", { include: ["test/cli/**/*.test.ts"], globalSetup: "test/support/build-cli.ts" }),
    ],
  },
});
