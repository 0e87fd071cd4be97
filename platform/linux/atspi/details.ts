import { Deadline } from "../../deadline.ts";
import type { Rect } from "../../geometry.ts";
import { type Detail, MAX_VALUE_CHARS, type UiNode } from "../../node.ts";
import type { ActionName, Role } from "../../roles.ts";
import { type Accessible, refused } from "./accessible.ts";
import type { App } from "./app.ts";
import { EMBEDDED_OBJECT, hasState, ROLE, STATE } from "./bindings/constants.ts";
import { choiceOf, identified } from "./content.ts";
import { undrifted } from "./coordinates.ts";
import { deepText } from "./documents.ts";
import { elementOf } from "./element.ts";
import { nativeRoles } from "./roles.ts";
import { isMnemonic, parseShortcut } from "./shortcuts.ts";
import { hidesCharacters, ownText } from "./text.ts";

export type BoundsMapper = (extents: Rect<"window">) => Rect<"screen"> | Rect<"window">;

const NUMERIC = new Set<Role>(["slider", "incrementor", "progressbar", "levelindicator", "scrollbar"]);
const CLICKED = new Set<Role>([
  "button",
  "menubutton",
  "link",
  "menuitem",
  "tab",
  "option",
  "treeitem",
  "cell",
  "combobox",
]);
/** Not controls by their role, but often made into one. */
const MAYBE_CLICKED = nativeRoles("SECTION", "IMAGE", "ICON", "CANVAS", "LIST_ITEM", "TABLE_ROW");

const MAX_REMEMBERED_IDS = 20_000;
const FIRST_PLACES_MS = 1000;
const PLACES_POLL_MS = 40;

/** Until when each app's missing places are waited for. That happens once. */
const placesDue = new WeakMap<App, Deadline>();

/** Sets the details that apply to this kind of node, and asks the app nothing about the others. */
export async function fillNode(
  node: UiNode,
  details: ReadonlySet<Detail>,
  toBounds: Promise<BoundsMapper> | undefined,
  deadline: Deadline,
): Promise<void> {
  const element = elementOf(node);
  const { quirks, part } = element;
  const object = element.accessible;
  const work: Promise<unknown>[] = [];
  const set = <D extends Detail>(detail: D, value: Promise<UiNode[D]>): void => {
    work.push(value.then((found) => found !== undefined && (node[detail] = found), refused));
  };
  if (toBounds) {
    const extents = extentsOf(node, deadline).then((at) => undrifted(element, at, deadline));
    set("bounds", Promise.all([extents, toBounds]).then(([at, map]) => at && map(at)));
  }
  if (details.has("actions")) {
    node.actions = actionsByRole(node);
    if (node.actions.length === 0 && !part && MAYBE_CLICKED.has(element.role)) {
      set("actions", actionsOnOffer(node, deadline));
    }
  }
  if (!part && node.role !== "statictext") {
    const isField = node.role === "textfield" || node.role === "combobox";
    if (details.has("value") && node.value === undefined && !node.states.has("secure")) {
      if (isField || NUMERIC.has(node.role) || element.parent?.isSheet) set("value", valueOf(node, deadline));
    }
    if (details.has("description") && !quirks.getAll) {
      const description = object.property<string>("Accessible.Description", deadline);
      set("description", description.then((text) => text && text !== node.name ? text : undefined));
    }
    const wantsDomId = details.has("nativeId") && quirks.web;
    if (wantsDomId || (details.has("hint") && isField)) {
      const attributes = object.attributes(deadline);
      set("hint", attributes.then((all) => all.get("placeholder-text") || all.get("placeholder") || undefined));
      if (wantsDomId) set("nativeId", attributes.then((all) => nativeId("ax_dom_identifier", all.get("id"))));
    }
    if (details.has("nativeId") && !quirks.web && !identified.has(node) && !element.cell) {
      set("nativeId", authorsId(object, deadline).then((id) => nativeId("ax_identifier", id)));
    }
    if (details.has("url") && (node.role === "link" || node.role === "webarea")) set("url", urlOf(node, deadline));
    if (details.has("shortcut") && node.role === "menuitem" && element.role !== ROLE.MENU) {
      const binding = object.get<string>("Action.GetKeyBinding", "s", deadline, "i", 0).then(parseShortcut);
      set(
        "shortcut",
        binding.then((keys) => keys && quirks.mnemonicShortcuts && isMnemonic(keys, node.name) ? undefined : keys),
      );
    }
  }
  if (work.length > 0) await Promise.all(work);
}

/** An author gives an id as the widget is made, so where paths are never reused it is asked for once. */
async function authorsId(object: Accessible, deadline: Deadline): Promise<string | undefined> {
  const { app, path } = object;
  if (app.ids === "unsupported") return undefined;
  const { ids } = app;
  if (ids.has(path)) return ids.get(path);
  const id = await object.property<string>("Accessible.AccessibleId", deadline).catch(refused);
  if (ids.size >= MAX_REMEMBERED_IDS) ids.clear();
  if (id !== undefined && app.quirks.cache !== "none") ids.set(path, id);
  return id;
}

function nativeId(kind: "ax_identifier" | "ax_dom_identifier", value: string | undefined): UiNode["nativeId"] {
  return value ? { kind, value } : undefined;
}

function actionsByRole({ role, states }: UiNode): ActionName[] {
  const actions: ActionName[] = [];
  if (CLICKED.has(role) || states.has("checkable") || (role === "row" && states.has("selectable"))) {
    actions.push("Click");
  }
  if (states.has("checkable")) actions.push("Toggle", "Check", "Uncheck");
  if (states.has("editable") || role === "slider" || role === "incrementor") actions.push("SetValue");
  if (states.has("editable") || states.has("terminal")) actions.push("TypeText");
  if (role === "textfield") actions.push("SetFocus");
  if (role === "combobox" || role === "listbox" || role === "tablist") actions.push("Select");
  if (states.has("expandable")) actions.push("Expand", "Collapse");
  if (role === "scrollarea" || role === "webarea") actions.push("Scroll");
  return actions;
}

async function actionsOnOffer(node: UiNode, deadline: Deadline): Promise<ActionName[] | undefined> {
  const element = elementOf(node);
  if (!element.quirks.actionOnEverything) return await element.implements("Action", deadline) ? ["Click"] : undefined;
  if (!element.quirks.web) return undefined;
  const name = await element.accessible.get<string>("Action.GetName", "s", deadline, "i", 0);
  return name === "click" || name === "press" ? ["Click"] : undefined;
}

async function extentsOf(node: UiNode, deadline: Deadline): Promise<Rect<"window"> | undefined> {
  const element = elementOf(node);
  const { part } = element;
  const object = await element.live(deadline);
  if (part?.kind === "text") {
    const request = object.request(
      "Text.GetRangeExtents",
      "iiu",
      [part.start, part.end, object.coordinateType],
      "iiii",
    );
    const [x, y, width, height] = await object.app.connection.call<[number, number, number, number]>(request, deadline);
    return width > 0 ? { space: "window", x, y, width, height } : await object.extents(deadline);
  }
  const own = await object.extents(deadline) ?? await lateExtents(node, object, deadline);
  if (part && own) {
    const table = await element.parent?.accessible.extents(deadline);
    return table ? { ...own, x: table.x, width: table.width } : own;
  }
  // Firefox gives a page no bounds of its own.
  return own ?? (node.role === "webarea" ? await element.parent?.accessible.extents(deadline) : undefined);
}

async function lateExtents(node: UiNode, object: Accessible, deadline: Deadline): Promise<Rect<"window"> | undefined> {
  const { app } = object;
  if (!app.quirks.placesOnRequest || node.role === "webarea" || node.states.has("hidden")) return undefined;
  if (!placesDue.has(app)) placesDue.set(app, Deadline.after(FIRST_PLACES_MS));
  let extents: Rect<"window"> | undefined;
  while (!extents && !placesDue.get(app)!.expired) {
    await deadline.sleep(PLACES_POLL_MS);
    extents = await object.extents(deadline);
  }
  return extents;
}

async function valueOf(node: UiNode, deadline: Deadline): Promise<string | undefined> {
  const element = elementOf(node);
  const object = await element.live(deadline);
  if (NUMERIC.has(node.role)) {
    const number = await object.property<number>("Value.CurrentValue", deadline).catch(refused);
    // Single-precision toolkits turn 0.1 into 0.10000000149.
    if (number !== undefined) return String(Number.isInteger(number) ? number : Number(number.toPrecision(7)));
  }
  if (node.role === "combobox" && !node.states.has("editable")) return await chosenOption(object, deadline);
  if (element.quirks.unmarkedSecrets && !node.states.has("multiline") && await hidesCharacters(object, deadline)) {
    node.states = new Set([...node.states, "secure"]);
    return undefined;
  }
  const text = await ownText(object, MAX_VALUE_CHARS, deadline);
  if (!text?.includes(EMBEDDED_OBJECT)) return text;
  return element.quirks.web ? (await deepText(object, MAX_VALUE_CHARS, deadline)).slice(0, MAX_VALUE_CHARS) : text;
}

/** A page's combo box holds a menu, which knows the choice. */
async function chosenOption(combo: Accessible, deadline: Deadline): Promise<string | undefined> {
  const [menu] = await combo.children(deadline);
  const chosen = menu && await choiceOf(menu, deadline);
  if (chosen !== undefined) return chosen;
  const options = await menu?.children(deadline) ?? [];
  const states = await Promise.all(options.map((option) => option.states(deadline)));
  const option = options[states.findIndex((bits) => hasState(bits, STATE.SELECTED))];
  const text = option ? await option.name(deadline) : await ownText(combo, MAX_VALUE_CHARS, deadline);
  return text?.replaceAll(EMBEDDED_OBJECT, "") || undefined;
}

async function urlOf(node: UiNode, deadline: Deadline): Promise<string | undefined> {
  const object = elementOf(node).accessible;
  if (node.role === "link") return await object.get<string>("Hyperlink.GetURI", "s", deadline, "i", 0) || undefined;
  const attributes = await object.get<Map<string, string>>("Document.GetAttributes", "a{ss}", deadline);
  return attributes.get("DocURL") ?? attributes.get("URI");
}
