// The text of an element that holds others. Each reader stops once it has more than `enough` code points.
import type { Deadline } from "../../deadline.ts";
import type { Span, TextPage } from "../../tree.ts";
import { type Accessible, refused } from "./accessible.ts";
import { EMBEDDED_OBJECT, RELATION, ROLE } from "./bindings/constants.ts";
import { nativeRoles } from "./roles.ts";
import { caretOf, characterCount, codePoints, ownText, textBetween } from "./text.ts";

/** Where offsets are UTF-16 units, this many are fetched to count their code points, or as many as reach the page. */
const COUNTED_UNITS = 200_000;
const MAX_NESTING = 64;
const CHILDREN_AT_ONCE = 32;
const BLOCKS = nativeRoles(
  "PARAGRAPH",
  "SECTION",
  "HEADING",
  "LIST_ITEM",
  "TABLE_ROW",
  "BLOCK_QUOTE",
  "CAPTION",
  "PAGE",
);
const CELLS = nativeRoles("TABLE_CELL", "COLUMN_HEADER", "ROW_HEADER");

function roleOf(object: Accessible, deadline: Deadline): Promise<number> {
  return object.role(deadline).catch((thrown) => refused(thrown) ?? ROLE.INVALID);
}

/** The children that the text's placeholders stand for. Chromium also lists the runs of plain text as children. */
async function embeddedIn(object: Accessible, placeholders: number, deadline: Deadline): Promise<Accessible[]> {
  const children = await object.children(deadline).catch(refused) ?? [];
  if (children.length <= placeholders) return children;
  const roles = await Promise.all(children.map((child) => roleOf(child, deadline)));
  return children.filter((_, index) => roles[index] !== ROLE.STATIC);
}

/** Its text with that of the children inside it. One that has none of its own is its children's. */
export async function deepText(object: Accessible, enough: number, deadline: Deadline, depth = 0): Promise<string> {
  const text = await ownText(object, Infinity, deadline).catch(refused);
  if (text !== undefined && !text.includes(EMBEDDED_OBJECT)) return text;
  if (depth > MAX_NESTING) return "";
  const runs = text?.split(EMBEDDED_OBJECT);
  const children = await embeddedIn(object, runs ? runs.length - 1 : Infinity, deadline);
  let [result, length, endOfBlock] = ["", 0, false];
  const append = (piece: string, block: boolean): void => {
    if (piece === "" && !block) return;
    const lead = endOfBlock || (block && result !== "") ? "\n" : "";
    // An empty line of an editable box holds a line break of its own.
    const addition = lead + (block ? piece.replace(/\n$/, "") : piece);
    result += addition;
    length += codePoints(addition);
    endOfBlock = block;
  };
  const read = async (child: Accessible): Promise<[role: number, text: string]> => {
    const role = await roleOf(child, deadline);
    return [role, role === ROLE.PASSWORD_TEXT ? "" : await deepText(child, enough - length + 1, deadline, depth + 1)];
  };
  append(runs?.[0] ?? "", false);
  for (let index = 0; index < children.length && length <= enough;) {
    for (const [role, inner] of await Promise.all(children.slice(index, index + CHILDREN_AT_ONCE).map(read))) {
      append(CELLS.has(role) && index > 0 ? `\t${inner}` : inner, BLOCKS.has(role));
      index++;
      append(runs?.[index] ?? "", false);
    }
  }
  return result;
}

/** Writer lays out, and so exposes, only the paragraphs near the view. They tell of any others that they flow into. */
async function isExcerpt(document: Accessible, deadline: Deadline): Promise<boolean> {
  const children = await document.children(deadline);
  const keys = new Set(children.map(({ key }) => key));
  const neighbours = await Promise.all(
    [RELATION.FLOWS_FROM, RELATION.FLOWS_TO].flatMap((relation) =>
      children.map((child) => child.related(relation, deadline))
    ),
  );
  return neighbours.flat().some(({ key }) => !keys.has(key));
}

/** A page of a web page or a word processor's document, which is read from its start and no further than it must be. */
export async function readDocument(
  document: Accessible,
  { offset, limit }: Span,
  deadline: Deadline,
): Promise<TextPage> {
  const end = offset + limit;
  const [text, excerpt] = await Promise.all([
    deepText(document, end, deadline),
    !document.app.quirks.web && isExcerpt(document, deadline),
  ]);
  const total = codePoints(text);
  return { text: sliceCodePoints(text, offset, limit), total, continues: total > end, excerpt };
}

/** A page of a field, text view or terminal. */
export async function readField(
  object: Accessible,
  { offset, limit }: Span,
  deadline: Deadline,
): Promise<TextPage | undefined> {
  const { quirks } = object.app;
  const [count, place] = await Promise.all([characterCount(object, deadline), caretOf(object, deadline)]);
  if (count === undefined) return undefined;
  const countsUnits = quirks.offsets === "utf-16";
  if (!quirks.web && !countsUnits) {
    const text = await textBetween(object, offset, Math.min(count, offset + limit), deadline);
    return { text, total: count, ...place };
  }
  const fetched = quirks.web ? count : Math.min(count, Math.max(COUNTED_UNITS, 2 * (offset + limit + 1)));
  const head = await (quirks.web ? deepText(object, Infinity, deadline) : textBetween(object, 0, fetched, deadline));
  const page = { text: sliceCodePoints(head, offset, limit), total: codePoints(head) + count - fetched };
  // Offsets in an element that holds others count each of them as one.
  if (fetched !== (countsUnits ? head.length : codePoints(head))) return page;
  const convert = (native: number): number =>
    countsUnits ? codePoints(head.slice(0, native)) + Math.max(0, native - fetched) : native;
  const { caret, selection } = place;
  return {
    ...page,
    caret: caret === undefined ? undefined : convert(caret),
    selection: selection && { start: convert(selection.start), end: convert(selection.end) },
  };
}

function sliceCodePoints(text: string, offset: number, limit: number): string {
  const advance = (index: number, steps: number): number => {
    while (steps-- > 0 && index < text.length) index += text.codePointAt(index)! > 0xffff ? 2 : 1;
    return index;
  };
  const start = advance(0, offset);
  return text.slice(start, advance(start, limit));
}
