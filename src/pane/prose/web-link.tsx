import { Link } from "@fluentui/react-components";
import type { ReactNode } from "react";
import { useSharedStyles } from "../styles.ts";

/** The link is the address itself, in full, so that no words can disguise where it goes or what it carries. */
export function WebLink({ href = "", children }: { href?: string; children?: ReactNode }) {
  const shared = useSharedStyles();
  const url = URL.parse(href);
  // A user name in an address can pass for its host.
  if (!url || !/^https?:$/.test(url.protocol) || url.username) return children;
  const link = (
    <Link inline className={shared.small} href={url.href} target="_blank" rel="noreferrer noopener">
      {url.href}
    </Link>
  );
  if (children === href) return link;
  return (
    <>
      {children} ({link})
    </>
  );
}
