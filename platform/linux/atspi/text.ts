import type { Deadline } from "../../deadline.ts";
import { type Accessible, refused } from "./accessible.ts";
import { TEXT_GRANULARITY_CHAR } from "./bindings/constants.ts";

/** Undefined when it has no `Text`. In the toolkit's own offsets, like all that takes an Accessible here. */
export function characterCount(object: Accessible, deadline: Deadline): Promise<number | undefined> {
  return object.property<number>("Text.CharacterCount", deadline).catch(refused);
}

/** Firefox follows each character beyond U+FFFF with a U+FEFF, to make its offsets count UTF-16 units. */
export function unpadded(text: string): string {
  return text.replace(/(?<=[\udc00-\udfff])\ufeff/g, "");
}

/** The range must lie within the text: toolkits answer anything else with nothing, or read past the end. */
export async function textBetween(object: Accessible, start: number, end: number, deadline: Deadline): Promise<string> {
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
  return text.replace(/[\u{10000}-\u{10ffff}]/gu, " ").length;
}

/** The toolkit's offsets for these counts of code points. */
export async function nativeOffsets(object: Accessible, offsets: number[], deadline: Deadline): Promise<number[]> {
  if (object.app.quirks.offsets === "code-points") return offsets;
  const characters = [...await ownText(object, 2 * Math.max(...offsets), deadline) ?? ""];
  return offsets.map((offset) => characters.slice(0, offset).join("").length);
}
