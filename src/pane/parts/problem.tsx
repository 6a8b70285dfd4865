import { Callout } from "./callout.tsx";

/** Why the user's last action failed, if it did. */
export function Problem({ text }: { text: string | undefined }) {
  if (text === undefined) return null;
  return (
    <Callout tone="error" role="alert">
      {text}
    </Callout>
  );
}
