import {
  Button,
  Dialog,
  DialogActions,
  DialogBody,
  DialogContent,
  DialogSurface,
  DialogTitle,
} from "@fluentui/react-components";
import { strFromU8, unzipSync } from "fflate";
import { useCallback } from "react";
import { useDialogStyles } from "./parts/confirm.tsx";
import { CopyButton } from "./parts/copy-button.tsx";
import { Problem } from "./parts/problem.tsx";
import { Verbatim } from "./parts/verbatim.tsx";
import { useSharedStyles } from "./styles.ts";
import { useLoaded } from "./use-loaded.ts";

/** A zip cannot be copied as text, but the files of a skill can. */
async function textsOf(file: File): Promise<[name: string, text: string][]> {
  if (file.type !== "application/zip") return [[file.name, await file.text()]];
  const files = unzipSync(new Uint8Array(await file.arrayBuffer()));
  return Object.entries(files).map(([name, bytes]) => [name, strFromU8(bytes)]);
}

export default function ExportDialog({ file, onClose }: { file: File; onClose: () => void }) {
  const [styles, shared] = [useDialogStyles(), useSharedStyles()];
  const texts = useLoaded(useCallback(() => textsOf(file), [file]));
  return (
    <Dialog open onOpenChange={onClose}>
      <DialogSurface className={styles.surface}>
        <DialogBody>
          <DialogTitle className={styles.title}>Copy the export</DialogTitle>
          <DialogContent className={shared.tight}>
            <p>
              Excel for Mac does not let the pane save files. Paste the text into a plain text file of the same name.
            </p>
            {texts.state === "failed" && <Problem text={texts.reason} />}
            {texts.state === "ready" &&
              texts.value.map(([name, text]) => (
                <div key={name} className={shared.tight}>
                  <Verbatim label={name}>{text}</Verbatim>
                  <CopyButton text={text}>Copy</CopyButton>
                </div>
              ))}
          </DialogContent>
          <DialogActions className={styles.actions}>
            <Button onClick={onClose}>Close</Button>
          </DialogActions>
        </DialogBody>
      </DialogSurface>
    </Dialog>
  );
}
