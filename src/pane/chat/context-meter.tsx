import { contextUseOf, describeContextUse } from "../../agent/cost.ts";
import { useAssistant, useStorePart } from "../context.ts";
import { useSharedStyles } from "../styles.ts";

const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact" });

/** How full the model's context is. */
export function ContextMeter() {
  const shared = useSharedStyles();
  const use = useStorePart(useAssistant().chat.entries, contextUseOf);
  if (!use) return null;
  const { used, size } = use;
  return (
    <span className={shared.muted} title={`${describeContextUse(use)}. The size can be set in Settings.`}>
      Context {size ? `${Math.round((100 * used) / size)}% of ${COMPACT.format(size)}` : COMPACT.format(used)}
    </span>
  );
}
