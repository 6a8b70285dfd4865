import { Button } from "@fluentui/react-components";
import { Delete16Regular } from "@fluentui/react-icons";
import type { ReactNode } from "react";
import { Confirm } from "./confirm.tsx";

export function DeleteButton({
  name,
  onDelete,
  children,
}: {
  name: string;
  onDelete: () => void;
  children: ReactNode;
}) {
  const trigger = (
    <Button appearance="subtle" size="small" icon={<Delete16Regular />} aria-label={`Delete ${name}`} title="Delete" />
  );
  return (
    <Confirm trigger={trigger} question={`Delete “${name}”?`} verb="Delete" onConfirm={onDelete}>
      {children}
    </Confirm>
  );
}
