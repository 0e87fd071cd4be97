// What a node's name and text need beyond the facts that every element gives.
import type { Deadline } from "../../deadline.ts";
import { MAX_VALUE_CHARS, type UiNode } from "../../node.ts";
import type { State, Trait } from "../../roles.ts";
import { type Accessible, refused } from "./accessible.ts";
import { EMBEDDED_OBJECT, ROLE } from "./bindings/constants.ts";
import { elementOf } from "./element.ts";
import type { Facts } from "./facts.ts";
import { CAPTIONED, LABELLED, labelOf } from "./names.ts";
import { nativeRoles } from "./roles.ts";
import { codePoints, hidesCharacters, ownText, unpadded, wholeText } from "./text.ts";

// deno-fmt-ignore
const TEXTLESS = nativeRoles(
  "FRAME", "TABLE", "TABLE_ROW", "LIST", "LIST_BOX", "MENU", "MENU_BAR", "TOOL_BAR", "PAGE_TAB_LIST", "SCROLL_PANE",
  "INTERNAL_FRAME", "IMAGE", "SEPARATOR", "TREE", "TREE_TABLE",
);

/** Nodes whose `nativeId` is known, even if it is that they have none. */
export const identified = new WeakSet<UiNode>();

/** Undefined when there is nothing to ask, which is so for most nodes. */
export function complete(
  node: UiNode,
  facts: Facts,
  states: Set<State | Trait>,
  deadline: Deadline,
): Promise<unknown> | undefined {
  const { accessible: object, quirks } = elementOf(node);
  if (facts.description && facts.description !== node.name) node.description = facts.description;
  if (facts.id && !quirks.web) node.nativeId = { kind: "ax_identifier", value: facts.id };
  if (facts.id !== undefined && !quirks.web) identified.add(node);
  if (node.role === "statictext" && node.name === "") {
    if (facts.characters === 0) return undefined;
    return ownText(object, MAX_VALUE_CHARS, deadline).catch(refused).then((text) => node.name = text?.trim() ?? "");
  }
  // GTK 4.18 leaves a menu item's label out of both its name and its children.
  if (quirks.rawWidgets && node.role === "menuitem" && node.name === "") {
    return labelOf(object, deadline).then((label) => node.name ||= label);
  }
  if (quirks.web && node.role === "textfield" && facts.characters === 0 && !states.has("secure")) node.value = "";
  if (quirks.web || !LABELLED.has(node.role) || facts.role === ROLE.PARAGRAPH) return undefined;
  const mayHide = quirks.unmarkedSecrets && node.role === "textfield" && !states.has("multiline") &&
    !states.has("secure");
  return Promise.all([
    nameField(node, deadline),
    mayHide && hidesCharacters(object, deadline).then((hides) => hides && states.add("secure")),
  ]);
}

async function nameField(node: UiNode, deadline: Deadline): Promise<void> {
  const { accessible: object, quirks, parent } = elementOf(node);
  if (node.role === "combobox" && !quirks.rawWidgets) {
    node.value = quirks.namedByChoice ? node.name : await choiceOf(object, deadline);
    // A name that follows the choice would make the ref stale with each new one.
    if (node.value === node.name) node.name = "";
  }
  if (node.name === "") node.name = await labelOf(object, deadline);
  if (!quirks.namedByGroup || node.name === "" || parent?.role !== ROLE.PANEL) return;
  if (node.name === await parent.accessible.name(deadline).catch(refused)) node.name = "";
}

export async function choiceOf(object: Accessible, deadline: Deadline): Promise<string | undefined> {
  const choice = await object.follow("Selection.GetSelectedChild", deadline, "i", 0).catch(refused);
  return await choice?.name(deadline).catch(refused);
}

/** Where plain text has no elements, makes a node of each run of it, in its place among the node's children. */
export function weaveText(
  node: UiNode,
  facts: Facts,
  objects: readonly Accessible[],
  deadline: Deadline,
): Promise<void> | undefined {
  const element = elementOf(node);
  const block = node.role === "paragraph" || node.role === "heading" || facts.role === ROLE.PAGE;
  if (!(element.quirks.inlineText || (block && !element.quirks.web)) || TEXTLESS.has(facts.role)) return undefined;
  if (node.role === "statictext" || LABELLED.has(node.role) || node.states.has("secure")) return undefined;
  const named = CAPTIONED.has(node.role) || node.role === "option" || node.role === "heading";
  if (named && node.name !== "" && !facts.childCount) return undefined;
  if (facts.characters === 0 || (facts.childCount && facts.characters === facts.childCount)) return undefined;
  return wholeText(element.accessible, deadline).then((text = "") => {
    const runs = text.split(EMBEDDED_OBJECT);
    if (runs.every((run) => run.trim() === "")) return;
    const children = new Map(node.children.map((child) => [elementOf(child).accessible.path, child]));
    const states = new Set([...node.states].filter((state) => state === "hidden" || state === "offscreen"));
    // Where the app picked the children that are showing, their places among the runs are not known.
    const aligned = objects.length === runs.length - 1;
    let start = 0;
    const woven = runs.flatMap((run, index): UiNode[] => {
      const part = { kind: "text", index, start, end: start + codePoints(run) } as const;
      start = part.end + 1;
      const name = unpadded(run).trim();
      const following = aligned ? children.get(objects[index]?.path ?? "") : undefined;
      const own: UiNode[] = name
        ? [{ handle: element.withPart(part), role: "statictext", name, states, children: [] }]
        : [];
      return following ? [...own, following] : own;
    });
    node.children = aligned ? woven : [...woven, ...node.children];
  });
}
