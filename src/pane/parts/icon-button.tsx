import { Button } from "@fluentui/react-components";
import type { ReactElement } from "react";

interface Props {
  label: string;
  icon: ReactElement;
  onClick: () => void;
  disabled?: boolean;
}

export function IconButton({ label, icon, onClick, disabled }: Props) {
  return (
    <Button
      appearance="subtle"
      size="small"
      icon={icon}
      aria-label={label}
      title={label}
      disabledFocusable={disabled}
      onClick={onClick}
    />
  );
}
