// All that works out what a card says. It is one module so that the pane can load it with the first card.
export { networkRisks } from "../../analysis/network/risks.ts";
export { previewEdits } from "../../analysis/preview/preview-edits.ts";
export { cautionsFor } from "./cautions.ts";
export { requireUnlocked } from "./locks.ts";
export { warningsFor } from "./warnings.ts";
