import {
  Button,
  Dialog,
  DialogActions,
  DialogBody,
  DialogContent,
  DialogSurface,
  DialogTitle,
} from "@fluentui/react-components";
import type { OpenFile } from "./use-open-file.ts";

export function UnsavedDialog({ file }: { readonly file: OpenFile }) {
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
