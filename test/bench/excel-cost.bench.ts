import { withSource } from "./with-source.ts";

export const run = () => withSource("/test/support/excel-costs.ts", ({ measureCosts }) => measureCosts());
