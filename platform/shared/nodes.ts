/** What a system says about an element, in the form that a node holds it. */
import { MAX_VALUE_CHARS } from "../node.ts";
import type { Span, TextPage } from "../tree.ts";

/** Offsets count code points, and a line break is one `\n`. */
export interface WholeText {
  text: string;
  selection?: { start: number; end: number };
}

/** The flags whose condition holds. */
export function those<Flag extends string>(conditions: { [Name in Flag]?: unknown }): Flag[] {
  return (Object.keys(conditions) as Flag[]).filter((flag) => conditions[flag]);
}

export function withNewlines(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** Without the invisible direction marks that Windows and macOS put around numbers and dates, which nobody would type. */
export function asName(text: string): string {
  return withNewlines(text).replace(/[\u200e\u200f\u202a-\u202e\u2066-\u2069]/g, "");
}

/** As much of the text as a node's value holds. */
export function asValue(text: string): string {
  return text.length <= MAX_VALUE_CHARS
    ? text
    : [...text.slice(0, MAX_VALUE_CHARS * 2)].slice(0, MAX_VALUE_CHARS).join("");
}

export function pageOf({ text, selection }: WholeText, { offset, limit }: Span): TextPage {
  const characters = [...text];
  return {
    text: characters.slice(offset, offset + limit).join(""),
    total: characters.length,
    caret: selection?.end,
    selection: selection?.start === selection?.end ? undefined : selection,
  };
}
