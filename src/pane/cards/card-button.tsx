import { Button, type ButtonProps } from "@fluentui/react-components";
import { useAssistant, useStore } from "../context.ts";
import { useSharedStyles } from "../styles.ts";

type Props = Pick<ButtonProps, "appearance" | "disabled" | "title" | "children"> & { onPress: () => void };

/** A button that moves its card on, and so is about to disappear. Only the pane that is running can press it. */
export function CardButton({ disabled, onPress, ...rest }: Props) {
  const elsewhere = useStore(useAssistant().chat.elsewhere);
  return (
    <Button
      className={useSharedStyles().compact}
      size="small"
      {...rest}
      disabledFocusable={disabled || elsewhere}
      onClick={({ currentTarget, detail }) => {
        // The second click of a double click would land on whichever card comes next.
        if (detail > 1) return;
        currentTarget.closest("article")?.focus({ preventScroll: true });
        onPress();
      }}
    />
  );
}
