import { buildForTests } from "./build.ts";

export default (project) => buildForTests(project, "cli");
