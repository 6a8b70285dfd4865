import { useState } from "react";
import { formatArea } from "../../formula/address.ts";
import { useSelectedAreas } from "../use-selected-areas.ts";

/** The address that goes with the next message. Once removed, it stays off until the user selects something else. */
export function useSelection() {
  const current = useSelectedAreas().map(formatArea).join(", ");
  const [removed, setRemoved] = useState<string>();
  if (removed !== undefined && removed !== current) setRemoved(undefined);
  return { address: current === "" || current === removed ? undefined : current, remove: () => setRemoved(current) };
}
