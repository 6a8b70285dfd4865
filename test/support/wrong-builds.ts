import { FORECASTS } from "./wrong-builds/forecasts.ts";
import { SCHEDULES } from "./wrong-builds/schedules.ts";

export { INNOCENTS } from "./wrong-builds/innocents.ts";

export const MODELS = { ...FORECASTS, ...SCHEDULES };
