import type { Records } from "../storage/records.ts";
import { Connectors } from "./connectors.ts";
import { localServerReach } from "./local-server.ts";

export const openInPage = (records: Records, launchToken: () => string): Promise<Connectors> =>
  Connectors.open(records, localServerReach(location.origin, launchToken));
