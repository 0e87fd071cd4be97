import type { Plan } from "../plan.ts";
import { pageOf } from "../shared/nodes.ts";
import type { Span, TextPage } from "../tree.ts";
import type { Session } from "./ax/session.ts";
import { type Element, Pair } from "./ax/values.ts";
import { lineage } from "./reader.ts";
import type { Target } from "./target.ts";

/** Offsets here are in UTF-16 units, as the accessibility API counts. */
interface Contents {
  text: string | undefined;
  /** A single-line field has none until it is being edited. */
  selection: { start: number; end: number } | undefined;
}

async function contentsOf(session: Session, element: Element): Promise<Contents> {
  const attributes = await session.get(element, ["AXValue", "AXSelectedTextRange"], Infinity);
  const [text, range] = [attributes.string("AXValue"), attributes.pair("AXSelectedTextRange")];
  const valid = range && range.first >= 0 && range.first + range.second <= (text?.length ?? 0);
  return { text, selection: valid ? { start: range.first, end: range.first + range.second } : undefined };
}

function select(session: Session, element: Element, start: number, end: number): Promise<void> {
  return session.set(element, "AXSelectedTextRange", new Pair("range", start, end - start));
}

/** The whole text is fetched, since only that can turn UTF-16 offsets into code points. */
export async function readTextPage(
  session: Session,
  element: Element,
  page: Span,
): Promise<TextPage | undefined> {
  const { text, selection } = await contentsOf(session, element);
  if (text === undefined) return undefined;
  const points = (units: number): number => [...text.slice(0, units)].length;
  return pageOf({ text, selection: selection && { start: points(selection.start), end: points(selection.end) } }, page);
}

/** Gives a single-line field its editor, within its own window: the app is not activated. True if it had none. */
async function beginEditing(session: Session, element: Element): Promise<boolean> {
  const field = await session.get(element, ["AXRole", "AXFocused"]);
  if (field.string("AXRole") === "AXTextArea" || field.flag("AXFocused")) return false;
  if (!await session.isSettable(element, "AXFocused")) return false;
  await session.set(element, "AXFocused", true);
  return true;
}

export async function planType(target: Target, typed: string): Promise<Plan | undefined> {
  const { states } = target.node;
  if (!states.has("editable") || states.has("terminal")) return undefined;
  if (states.has("secure")) {
    // Its text cannot be read, so nothing can be spliced into it.
    if (!await target.session.isSettable(target.element, "AXSelectedText")) return undefined;
    return target.plan("ax.Set AXSelectedText", (session, element) => session.set(element, "AXSelectedText", typed));
  }
  const ancestors = await lineage(target.session, target.element);
  const inPage = ancestors.some(({ role }) => role === "AXWebArea");
  // Browsers and Catalyst apps, such as Messages, accept AXSelectedText and ignore it.
  const whole = inPage || ancestors.some(({ attributes }) => attributes.string("AXSubrole") === "iOSContentGroup");
  // Replacing a rich editor's whole value would flatten what it holds.
  if (inPage && (await target.session.follow(target.element, "AXChildren")).length > 0 && target.node.value) {
    return undefined;
  }
  return target.plan(whole ? "ax.Set AXValue" : "ax.Set AXSelectedText", async (session, element) => {
    // Focusing a field selects all of it, which typing would then replace.
    const focused = !whole && await beginEditing(session, element);
    const { text = "", selection } = await contentsOf(session, element);
    const { start, end } = !focused && selection ? selection : { start: text.length, end: text.length };
    if (!whole && await session.isSettable(element, "AXSelectedText")) {
      if (focused) await select(session, element, start, end);
      return await session.set(element, "AXSelectedText", typed);
    }
    await session.set(element, "AXValue", text.slice(0, start) + typed + text.slice(end));
    if (await session.isSettable(element, "AXSelectedTextRange")) {
      await select(session, element, start + typed.length, start + typed.length);
    }
  });
}

export async function planSelectText(target: Target, start: number, end: number): Promise<Plan | undefined> {
  const { states } = target.node;
  if (states.has("secure")) return undefined;
  if (!states.has("editable") && !await target.session.isSettable(target.element, "AXSelectedTextRange")) {
    return undefined;
  }
  return target.plan("ax.Set AXSelectedTextRange", async (session, element) => {
    await beginEditing(session, element);
    const points = [...(await contentsOf(session, element)).text ?? ""];
    const units = (offset: number): number => points.slice(0, offset).join("").length;
    await select(session, element, units(start), units(end));
  });
}
