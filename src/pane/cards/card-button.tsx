import { Button, type ButtonProps } from "@fluentui/react-components";
import { useSharedStyles } from "../styles.ts";

type Props = Pick<ButtonProps, "appearance" | "disabled" | "title" | "children"> & { onPress: () => void };

/** A button that moves its card on, and so is about to disappear. */
export function CardButton({ disabled, onPress, ...rest }: Props) {
  return (
    <Button
      className={useSharedStyles().compact}
      size="small"
      {...rest}
      disabledFocusable={disabled}
      onClick={({ currentTarget, detail }) => {
        // The second click of a double click would land on whichever card comes next.
        if (detail > 1) return;
        currentTarget.closest("article")?.focus({ preventScroll: true });
        onPress();
      }}
    />
  );
}
