import type { Deadline } from "../../deadline.ts";
import type { TextPage } from "../../tree.ts";
import { type Accessible, refused } from "./accessible.ts";
import { EMBEDDED_OBJECT, ROLE, TEXT_GRANULARITY_CHAR } from "./bindings/constants.ts";
import { nativeRoles } from "./roles.ts";

/** Beyond this many UTF-16 units a text is not fetched whole to count its code points, and its units stand for them. */
const MAX_COUNTED_UNITS = 200_000;
const MAX_NESTING = 64;
const BLOCKS = nativeRoles("PARAGRAPH", "SECTION", "HEADING", "LIST_ITEM", "TABLE_ROW", "BLOCK_QUOTE", "CAPTION");
const CELLS = nativeRoles("TABLE_CELL", "COLUMN_HEADER", "ROW_HEADER");

/** Undefined when it has no `Text`. In the toolkit's own offsets, like all that takes an Accessible here. */
export function characterCount(object: Accessible, deadline: Deadline): Promise<number | undefined> {
  return object.property<number>("Text.CharacterCount", deadline).catch(refused);
}

/** Firefox follows each character beyond U+FFFF with a U+FEFF, to make its offsets count UTF-16 units. */
export function unpadded(text: string): string {
  return text.replace(/(?<=[\udc00-\udfff])\ufeff/g, "");
}

/** The range must lie within the text: toolkits answer anything else with nothing, or read past the end. */
async function textBetween(object: Accessible, start: number, end: number, deadline: Deadline): Promise<string> {
  return start < end ? unpadded(await object.get<string>("Text.GetText", "s", deadline, "ii", start, end)) : "";
}

/** The start of its own text, with a placeholder for each child in it. */
export async function ownText(object: Accessible, limit: number, deadline: Deadline): Promise<string | undefined> {
  const count = await characterCount(object, deadline);
  return count === undefined ? undefined : await textBetween(object, 0, Math.min(count, limit), deadline);
}

/** All of its own text in one call, where the toolkit uses atk-bridge. */
export function wholeText(object: Accessible, deadline: Deadline): Promise<string | undefined> {
  return object.get<string>("Text.GetText", "s", deadline, "ii", 0, -1).catch(refused);
}

/** Its text with that of the children inside it. A document that has none of its own is its children's. */
export async function deepText(object: Accessible, deadline: Deadline, depth = 0): Promise<string> {
  const text = await ownText(object, Infinity, deadline).catch(refused);
  if (text !== undefined && !text.includes(EMBEDDED_OBJECT)) return text;
  if (depth > MAX_NESTING) return "";
  const objects = await object.children(deadline).catch(refused) ?? [];
  let children = await Promise.all(
    objects.map(async (child) => ({ child, role: await child.role(deadline).catch(refused) ?? ROLE.INVALID })),
  );
  const runs = text?.split(EMBEDDED_OBJECT) ?? Array<string>(children.length + 1).fill("");
  // Chromium also lists the runs of plain text as children.
  if (children.length >= runs.length) children = children.filter(({ role }) => role !== ROLE.STATIC);
  const inner = await Promise.all(
    children.map(({ child, role }) => role === ROLE.PASSWORD_TEXT ? "" : deepText(child, deadline, depth + 1)),
  );
  let result = "";
  let endOfBlock = false;
  const append = (piece: string, block: boolean): void => {
    if (piece === "" && !block) return;
    if ((block || endOfBlock) && (result !== "" || endOfBlock)) result += "\n";
    // An empty line of an editable box holds a line break of its own.
    result += block ? piece.replace(/\n$/, "") : piece;
    endOfBlock = block;
  };
  runs.forEach((run, index) => {
    append(run, false);
    const role = index < runs.length - 1 ? children[index]?.role : undefined;
    if (role !== undefined) {
      append(CELLS.has(role) && index > 0 ? `\t${inner[index]}` : inner[index]!, BLOCKS.has(role));
    }
  });
  return result;
}

/** GTK 4 gives a hidden entry's real characters by range, and the drawn ones by position. */
export async function hidesCharacters(object: Accessible, deadline: Deadline): Promise<boolean> {
  const { app, path } = object;
  if (app.secrets.has(path)) return true;
  const request = object.request("Text.GetStringAtOffset", "iu", [0, TEXT_GRANULARITY_CHAR], "sii");
  const [drawn] = await app.connection.call<[string]>(request, deadline).catch(refused) ?? [""];
  if (drawn === "" || /^[\p{L}\p{N}]/u.test(drawn)) return false;
  const real = await ownText(object, 1, deadline).catch(refused);
  if (real && !drawn.startsWith(real)) app.secrets.add(path);
  return app.secrets.has(path);
}

export interface Caret {
  caret?: number;
  selection?: { start: number; end: number };
}

export async function caretOf(object: Accessible, deadline: Deadline): Promise<Caret> {
  const [caret = -1, selections] = await Promise.all([
    object.property<number>("Text.CaretOffset", deadline).catch(refused),
    object.get<number>("Text.GetNSelections", "i", deadline).catch(refused),
  ]);
  const request = object.request("Text.GetSelection", "i", [0], "ii");
  const ends = selections ? await object.app.connection.call<number[]>(request, deadline).catch(refused) : undefined;
  const selection = ends && ends[0] !== ends[1] ? { start: Math.min(...ends), end: Math.max(...ends) } : undefined;
  return { caret: caret < 0 ? undefined : caret, selection };
}

export function codePoints(text: string): number {
  return [...text].length;
}

/** The toolkit's offsets for these counts of code points. */
export async function nativeOffsets(object: Accessible, offsets: number[], deadline: Deadline): Promise<number[]> {
  if (object.app.quirks.offsets === "code-points") return offsets;
  const characters = [...await ownText(object, 2 * Math.max(...offsets), deadline) ?? ""];
  return offsets.map((offset) => characters.slice(0, offset).join("").length);
}

export async function readPage(
  object: Accessible,
  isDocument: boolean,
  { offset, limit }: { offset: number; limit: number },
  deadline: Deadline,
): Promise<TextPage | undefined> {
  const { quirks } = object.app;
  const [count, place] = await Promise.all([characterCount(object, deadline), caretOf(object, deadline)]);
  if (count === undefined && !isDocument) return undefined;
  const countsUnits = quirks.offsets === "utf-16";
  if (count !== undefined && !quirks.web && !(countsUnits && count <= MAX_COUNTED_UNITS)) {
    return {
      text: await textBetween(object, offset, Math.min(count, offset + limit), deadline),
      total: count,
      ...place,
    };
  }
  const whole = await deepText(object, deadline);
  const characters = [...whole];
  const page = { text: characters.slice(offset, offset + limit).join(""), total: characters.length };
  // Offsets in an element that holds others count each of them as one.
  if (count !== (countsUnits ? whole.length : characters.length)) return page;
  const convert = (native: number): number => countsUnits ? codePoints(whole.slice(0, native)) : native;
  const { caret, selection } = place;
  return {
    ...page,
    caret: caret === undefined ? undefined : convert(caret),
    selection: selection && { start: convert(selection.start), end: convert(selection.end) },
  };
}
