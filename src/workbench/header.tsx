import {
  Button,
  Dialog,
  DialogActions,
  DialogBody,
  DialogContent,
  DialogSurface,
  DialogTitle,
  makeStyles,
  Spinner,
  Text,
  tokens,
} from "@fluentui/react-components";
import { ArrowDownloadRegular, DocumentAddRegular, FolderOpenRegular, TableRegular } from "@fluentui/react-icons";
import { useEffect, useRef } from "react";
import type { OpenFile } from "./use-open-file.ts";

const useStyles = makeStyles({
  header: {
    flex: "none",
    display: "flex",
    flexWrap: "wrap",
    alignItems: "center",
    columnGap: tokens.spacingHorizontalM,
    padding: `${tokens.spacingVerticalSNudge} ${tokens.spacingHorizontalM}`,
    borderBottom: `1px solid ${tokens.colorNeutralStroke2}`,
    backgroundColor: tokens.colorNeutralBackground2,
  },
  product: { margin: 0, color: tokens.colorBrandForeground1 },
  file: { flex: "1 1 140px", minWidth: 0, display: "flex", alignItems: "baseline", gap: tokens.spacingHorizontalS },
  unsaved: { flex: "none", color: tokens.colorNeutralForeground3 },
  actions: { display: "flex", alignItems: "center", gap: tokens.spacingHorizontalXS },
});

function UnsavedDialog({ file }: { readonly file: OpenFile }) {
  const { current, waiting, settle } = file;
  return (
    <Dialog open={waiting !== undefined} surfaceMotion={null} modalType="alert" onOpenChange={() => settle("cancel")}>
      <DialogSurface backdropMotion={null}>
        <DialogBody>
          <DialogTitle>Save your changes first?</DialogTitle>
          <DialogContent>
            {current?.name} has changes that will be lost when {waiting?.name} opens.
          </DialogContent>
          <DialogActions fluid>
            <Button appearance="primary" onClick={() => settle("save")}>
              Save
            </Button>
            <Button onClick={() => settle("discard")}>Don't save</Button>
            <Button onClick={() => settle("cancel")}>Cancel</Button>
          </DialogActions>
        </DialogBody>
      </DialogSurface>
    </Dialog>
  );
}

export function Header({ file }: { readonly file: OpenFile }) {
  const styles = useStyles();
  const picker = useRef<HTMLInputElement>(null);
  const opener = useRef<HTMLButtonElement>(null);
  // The page stays hidden from screen readers until the focus comes back from the dialog, even after a drop.
  useEffect(() => file.waiting && (() => opener.current?.focus()), [file.waiting]);
  const button = { size: "small", appearance: "subtle", disabledFocusable: file.activity !== undefined } as const;
  return (
    <header className={styles.header}>
      <Text as="h1" size={400} weight="semibold" className={styles.product}>
        Crossfoot
      </Text>
      <div className={styles.file}>
        <Text truncate wrap={false} title={file.current?.name}>
          {file.current?.name}
        </Text>
        {file.isUnsaved && (
          <Text size={200} className={styles.unsaved}>
            ● Unsaved
          </Text>
        )}
      </div>
      <div className={styles.actions}>
        {file.activity && <Spinner size="extra-tiny" label={file.activity} />}
        <Button {...button} icon={<DocumentAddRegular />} onClick={() => file.open("blank")}>
          New
        </Button>
        <Button {...button} ref={opener} icon={<FolderOpenRegular />} onClick={() => picker.current?.click()}>
          Open
        </Button>
        <Button {...button} icon={<ArrowDownloadRegular />} onClick={file.save}>
          Save
        </Button>
        <Button {...button} icon={<TableRegular />} onClick={() => file.open("sample")}>
          Sample
        </Button>
      </div>
      <input
        ref={picker}
        type="file"
        accept=".xlsx,.xlsm,.csv,.tsv,.txt"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) file.open(target.files[0]);
          // Otherwise choosing the same file again would raise no event.
          target.value = "";
        }}
      />
      <UnsavedDialog file={file} />
    </header>
  );
}
