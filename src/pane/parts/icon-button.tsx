import { Button, type ButtonProps } from "@fluentui/react-components";

/** Its label is its accessible name and its tooltip. */
export function IconButton({ label, ...rest }: { label: string } & ButtonProps) {
  return <Button appearance="subtle" size="small" aria-label={label} title={label} {...rest} />;
}
