import { Button, type ButtonProps } from "@fluentui/react-components";
import type { ReactNode } from "react";
import { useSharedStyles } from "../styles.ts";

interface Props {
  appearance?: ButtonProps["appearance"];
  disabled?: boolean;
  title?: string;
  onPress: () => void;
  children: ReactNode;
}

/** A button that moves its card on, and so is about to disappear. */
export function CardButton({ appearance, disabled, title, onPress, children }: Props) {
  return (
    <Button
      className={useSharedStyles().compact}
      size="small"
      appearance={appearance}
      title={title}
      disabledFocusable={disabled}
      onClick={({ currentTarget, detail }) => {
        // The second click of a double click would land on whichever card comes next.
        if (detail > 1) return;
        currentTarget.closest("article")?.focus({ preventScroll: true });
        onPress();
      }}
    >
      {children}
    </Button>
  );
}
