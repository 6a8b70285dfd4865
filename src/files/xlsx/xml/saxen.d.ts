declare module "saxen" {
  export class Parser {
    on(event: "openTag", listener: (tag: string, attributes: () => Record<string, string>) => void): this;
    on(event: "closeTag", listener: (tag: string, decode: unknown, selfClosing: boolean) => void): this;
    on(event: "text" | "cdata" | "comment" | "question" | "attention", listener: (text: string) => void): this;
    parse(xml: string): void;
  }
}
