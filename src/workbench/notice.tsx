import { Button, MessageBar, MessageBarActions, MessageBarBody, makeStyles, tokens } from "@fluentui/react-components";
import { DismissRegular } from "@fluentui/react-icons";
import type { ReactElement, ReactNode } from "react";

const useStyles = makeStyles({
  bar: { flex: "none", whiteSpace: "normal", overflowWrap: "anywhere" },
  body: { paddingBlock: tokens.spacingVerticalXS },
});

interface Props {
  readonly intent: "info" | "warning" | "error";
  readonly action?: ReactElement;
  readonly onDismiss?: () => void;
  readonly children: ReactNode;
}

/** A strip across the page, which never covers what it speaks of. */
export function Notice({ intent, action, onDismiss, children }: Props) {
  const styles = useStyles();
  return (
    <MessageBar
      intent={intent}
      role={intent === "error" ? "alert" : "status"}
      shape="square"
      layout="singleline"
      className={styles.bar}
    >
      <MessageBarBody className={styles.body}>{children}</MessageBarBody>
      <MessageBarActions
        containerAction={
          onDismiss && (
            <Button
              aria-label="Dismiss"
              appearance="transparent"
              size="small"
              icon={<DismissRegular />}
              onClick={onDismiss}
            />
          )
        }
      >
        {action}
      </MessageBarActions>
    </MessageBar>
  );
}
