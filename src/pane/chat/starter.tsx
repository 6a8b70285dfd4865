import { Button, makeStyles, tokens } from "@fluentui/react-components";
import { ShieldTask20Regular } from "@fluentui/react-icons";
import type { ReactElement } from "react";
import { usePane } from "../context.ts";
import { useSharedStyles } from "../styles.ts";

const useStyles = makeStyles({
  root: {
    justifyContent: "flex-start",
    alignItems: "flex-start",
    gap: tokens.spacingHorizontalXXS,
    padding: "7px 10px",
    border: `1px solid ${tokens.colorNeutralStroke2}`,
    borderRadius: tokens.borderRadiusLarge,
    fontWeight: tokens.fontWeightRegular,
    textAlign: "start",
  },
  icon: { flexShrink: 0, color: tokens.colorBrandForeground1 },
});

interface Props {
  icon: ReactElement;
  text: string;
  detail?: string;
  onClick: () => void;
}

export function Starter({ icon, text, detail, onClick }: Props) {
  const styles = useStyles();
  const shared = useSharedStyles();
  return (
    <Button className={styles.root} icon={{ className: styles.icon, children: icon }} onClick={onClick}>
      <span className={shared.tight}>
        {text}
        {detail && <span className={shared.muted}>{detail}</span>}
      </span>
    </Button>
  );
}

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
