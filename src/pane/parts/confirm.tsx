import {
  Button,
  Dialog,
  DialogActions,
  DialogBody,
  DialogContent,
  DialogSurface,
  DialogTitle,
  DialogTrigger,
  makeStyles,
  tokens,
} from "@fluentui/react-components";
import { Delete16Regular } from "@fluentui/react-icons";
import type { ReactElement, ReactNode } from "react";
import { IconButton } from "./icon-button.tsx";

export const useDialogStyles = makeStyles({
  surface: { width: "calc(100% - 24px)", maxWidth: "380px", padding: "16px", overflowWrap: "anywhere" },
  title: { fontSize: tokens.fontSizeBase400, lineHeight: tokens.lineHeightBase400 },
  actions: { flexDirection: "row", justifyContent: "flex-end" },
});

interface Props {
  /** The button that raises the question. */
  trigger: ReactElement;
  question: string;
  verb: string;
  onConfirm: () => void;
  /** What will happen. */
  children: ReactNode;
}

/** Office forbids `window.confirm`. Cancel comes first, so it has the focus. */
export function Confirm({ trigger, question, verb, onConfirm, children }: Props) {
  const styles = useDialogStyles();
  return (
    <Dialog>
      <DialogTrigger disableButtonEnhancement>{trigger}</DialogTrigger>
      <DialogSurface className={styles.surface}>
        <DialogBody>
          <DialogTitle className={styles.title}>{question}</DialogTitle>
          <DialogContent>{children}</DialogContent>
          <DialogActions className={styles.actions}>
            <DialogTrigger disableButtonEnhancement action="close">
              <Button>Cancel</Button>
            </DialogTrigger>
            <DialogTrigger disableButtonEnhancement action="close">
              <Button appearance="primary" onClick={onConfirm}>
                {verb}
              </Button>
            </DialogTrigger>
          </DialogActions>
        </DialogBody>
      </DialogSurface>
    </Dialog>
  );
}

interface DeleteProps {
  name: string;
  onDelete: () => void;
  children: ReactNode;
}

export function DeleteButton({ name, onDelete, children }: DeleteProps) {
  const trigger = <IconButton label={`Delete ${name}`} title="Delete" icon={<Delete16Regular />} />;
  return (
    <Confirm trigger={trigger} question={`Delete “${name}”?`} verb="Delete" onConfirm={onDelete}>
      {children}
    </Confirm>
  );
}
