import type { Book } from "../book.ts";
import { invalid } from "../refusal.ts";
import { Collection } from "./collection.ts";

const namespaceOf = (xml: string) => /^<\w+ xmlns="([^"]+)"/.exec(xml)?.[1] ?? invalid("the XML has no namespace");

function viewOf(book: Book, { id, namespace, xml }) {
  return {
    id,
    namespace,
    getXml: () => xml,
    setXml(text) {
      book.xmlParts = book.xmlParts.map((part) =>
        part.id === id ? { id, namespace: namespaceOf(text), xml: text } : part,
      );
    },
    delete() {
      book.xmlParts = book.xmlParts.filter((part) => part.id !== id);
    },
  };
}

export class CustomXmlParts extends Collection {
  constructor(readonly book: Book) {
    super(() => book.xmlParts.map((part) => viewOf(book, part)));
  }

  getByNamespace(wanted: string) {
    return new Collection(() => this.items.filter(({ namespace }) => namespace === wanted));
  }

  add(xml: string) {
    const part = { id: this.book.newId(), namespace: namespaceOf(xml), xml };
    this.book.xmlParts = [...this.book.xmlParts, part];
    return viewOf(this.book, part);
  }
}
