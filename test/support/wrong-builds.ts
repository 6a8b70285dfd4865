import { FORECASTS } from "./wrong-builds/forecasts.ts";
import { OPERATIONS } from "./wrong-builds/operations.ts";
import { SCHEDULES } from "./wrong-builds/schedules.ts";
import { VENTURES } from "./wrong-builds/ventures.ts";

export { INNOCENTS } from "./wrong-builds/innocents.ts";

export const MODELS = { ...FORECASTS, ...SCHEDULES, ...OPERATIONS, ...VENTURES };
