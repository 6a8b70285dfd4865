import { ShieldTask20Regular } from "@fluentui/react-icons";
import { usePane } from "../context.ts";
import { Starter } from "./starter.tsx";

export function AuditStarter() {
  const { show } = usePane();
  return (
    <Starter
      icon={<ShieldTask20Regular />}
      text="Audit this workbook"
      detail="Needs no key. Nothing leaves your computer."
      onClick={() => show("findings")}
    />
  );
}
