import { createContext, use } from "react";
import type { Assistant } from "../assistant/assistant.ts";

export type View = "chat" | "findings" | "map" | "conversations" | "settings";

export interface PaneServices {
  readonly assistant: Assistant;
  show(view: View): void;
  /** Tells the user of a failure that has no place of its own to appear. */
  report(error: unknown): void;
}

export const PaneContext = createContext<PaneServices | undefined>(undefined);

export function usePane(): PaneServices {
  const services = use(PaneContext);
  if (!services) throw new Error("This component belongs inside the pane.");
  return services;
}

export const useAssistant = (): Assistant => usePane().assistant;
