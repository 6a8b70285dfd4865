import { Button, Dialog, DialogSurface, makeStyles, mergeClasses } from "@fluentui/react-components";
import { Dismiss16Regular } from "@fluentui/react-icons";
import { useState } from "react";
import { useSharedStyles } from "../styles.ts";
import { IconButton } from "./icon-button.tsx";
import { Scrollable } from "./scrollable.tsx";

const useStyles = makeStyles({
  surface: { width: "fit-content", minWidth: "280px", maxWidth: "calc(100vw - 16px)", padding: "8px" },
  frame: { maxHeight: "80vh" },
  // Our own drawings have more pixels than the cells have on screen.
  image: { display: "block", maxWidth: "max(100%, 760px)", backgroundColor: "white" },
  fitted: { maxWidth: "100%" },
});

export function Enlarged({ source, address, onClose }: { source: string; address: string; onClose: () => void }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const [fitted, setFitted] = useState(false);
  const title = `Screenshot of ${address}`;
  return (
    <Dialog open onOpenChange={onClose}>
      <DialogSurface className={mergeClasses(shared.stack, styles.surface)} aria-label={title}>
        <div className={shared.row}>
          <h2 className={mergeClasses(shared.strong, shared.grow, shared.oneLine)}>{address}</h2>
          <Button size="small" appearance="subtle" onClick={() => setFitted(!fitted)}>
            {fitted ? "Full size" : "Fit to width"}
          </Button>
          <IconButton label="Close" icon={<Dismiss16Regular />} onClick={onClose} />
        </div>
        <Scrollable label={address} className={styles.frame}>
          <img className={mergeClasses(styles.image, fitted && styles.fitted)} src={source} alt={title} />
        </Scrollable>
      </DialogSurface>
    </Dialog>
  );
}
