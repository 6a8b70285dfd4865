import { Link, makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkGfm from "remark-gfm";
import { attributed } from "../../agent/attribution.ts";
import { Scrollable } from "../parts/scrollable.tsx";
import { useSharedStyles } from "../styles.ts";
import { Linked } from "./cell-link.tsx";
import { maskFormulas } from "./formulas.ts";
import { prepareText } from "./prepare-text.ts";

const RULE = `1px solid ${tokens.colorNeutralStroke2}`;

const useStyles = makeStyles({
  root: {
    "& :is(p, ul, ol, pre, blockquote, h3, hr)": { margin: 0 },
    "& h3": { fontSize: "inherit", fontWeight: tokens.fontWeightSemibold },
    "& strong": { fontWeight: tokens.fontWeightSemibold },
    "& :is(ul, ol)": { paddingLeft: "20px" },
    "& li + li": { marginTop: tokens.spacingVerticalXXS },
    "& :is(code, pre)": {
      fontFamily: tokens.fontFamilyMonospace,
      fontSize: "11.5px",
      borderRadius: tokens.borderRadiusMedium,
      backgroundColor: tokens.colorNeutralBackground3,
    },
    "& :not(pre) > code": { padding: "1px 3px", whiteSpace: "pre-wrap" },
    "& pre": { padding: "6px 8px", whiteSpace: "pre-wrap" },
    "& blockquote": { paddingLeft: "10px", borderLeft: RULE, color: tokens.colorNeutralForeground2 },
    "& hr": { border: "none", borderTop: RULE },
    "& table": {
      borderCollapse: "collapse",
      fontSize: tokens.fontSizeBase200,
      fontVariantNumeric: "tabular-nums",
      overflowWrap: "normal",
    },
    "& :is(th, td)": { padding: "3px 12px 3px 0", borderBottom: RULE, textAlign: "start", verticalAlign: "top" },
    "& th": { fontWeight: tokens.fontWeightSemibold },
  },
});

/** The link is the address itself, in full, so that no words can disguise where it goes or what it carries. */
function WebLink({ href = "", children }: { href?: string; children?: ReactNode }) {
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

const heading = ({ children }: { children?: ReactNode }) => <h3>{children}</h3>;

const COMPONENTS: Components = {
  span({ children }) {
    const linked = <Linked text={String(children)} />;
    // Two spaces in a formula's string are not one.
    return / {2}/.test(String(children)) ? <span style={{ whiteSpace: "pre-wrap" }}>{linked}</span> : linked;
  },
  a: WebLink,
  // Fetching an image would send its address, and whatever a model put in it, to a stranger.
  img: ({ alt }) => <em>[image not shown{alt && `: ${alt}`}]</em>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  table: ({ children }) => (
    <Scrollable label="Table">
      <table>{children}</table>
    </Scrollable>
  ),
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((level) => [level, heading])),
};

// With single tildes, "~5% to ~7%" would be struck through.
const REMARK: Options["remarkPlugins"] = [[remarkGfm, { singleTilde: false }]];
const REHYPE = [prepareText];

/** Draws untrusted Markdown. HTML in it stays text, and nothing in it causes a request. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className={mergeClasses(useSharedStyles().stack, useStyles().root)}>
      <ReactMarkdown remarkPlugins={REMARK} rehypePlugins={REHYPE} components={COMPONENTS}>
        {maskFormulas(attributed(text))}
      </ReactMarkdown>
    </div>
  );
});
