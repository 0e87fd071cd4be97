import type { Deadline } from "../../deadline.ts";
import type { Combo } from "../../input.ts";
import { flatten, type UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
import { comboText } from "../../shared/shortcuts.ts";
import type { Intent } from "../../tree.ts";
import type { WindowInfo } from "../../windows.ts";
import { refused } from "./accessible.ts";
import { callPlan, namedAction } from "./actions_calls.ts";
import { planScroll, planScrollTo } from "./actions_scroll.ts";
import { planSelect, planSelectItem } from "./actions_select.ts";
import { planSelectText, planSetValue, planType } from "./actions_text.ts";
import { ROLE } from "./bindings/constants.ts";
import { elementOf } from "./element.ts";

/** Action names in lower case, best first. */
// deno-fmt-ignore
const CLICKS = [
  "click", "press", "toggle", "jump", "check", "uncheck", "select", "switch", "open", "close", "expand", "collapse",
  "showmenu", "activate", "dodefault", "clickancestor", "click ancestor",
];
const TOGGLES = ["toggle", "check", "uncheck", "click", "press", "select", "activate"];
const EXPANSIONS = ["expand or contract", "expand", "collapse", "listitem.toggle-expand", "toggleexpand"];
const CONTEXT_MENUS = ["showcontextmenu", "menu", "menu.popup"];
const MAX_MENU_NODES = 20_000;

/** `canAddress` says that this desktop can send input to one window. */
export function planIntent(
  window: WindowInfo,
  node: UiNode,
  intent: Intent,
  canAddress: boolean,
  deadline: Deadline,
): Promise<Plan | undefined> {
  switch (intent.kind) {
    case "click":
      return planClick(node, deadline);
    case "double-click":
      return planActivateItem(node, deadline);
    case "triple-click":
      return Promise.resolve(undefined);
    case "right-click":
      return opening(namedAction(elementOf(node), CONTEXT_MENUS, deadline));
    case "focus":
      return planFocus(node, deadline);
    case "toggle":
      return planToggle(node, deadline);
    case "expand":
    case "collapse":
      return planExpansion(node, deadline);
    case "scroll-to":
      return planScrollTo(node, deadline);
    case "scroll":
      return planScroll(node, intent.direction, intent.amount, deadline);
    case "type":
      return planType(node, intent.text, deadline);
    case "set-value":
      return planSetValue(node, intent.value, deadline);
    case "select":
      return planSelect(window, node, intent.option, deadline);
    case "select-text":
      return planSelectText(node, intent.start, intent.end, deadline);
    case "press":
      // Real keys also reach what a page or a widget does with them before the menu gets them.
      return canAddress && elementOf(node).quirks.honours.has("keys")
        ? Promise.resolve(undefined)
        : planPress(window, node, intent.combo, deadline);
  }
}

/** A popup grabs the keyboard. */
async function opening(planning: Promise<Plan | undefined>): Promise<Plan | undefined> {
  const plan = await planning;
  return plan && { ...plan, takesFocus: true };
}

function isItem(node: UiNode): boolean {
  return !elementOf(node).quirks.web && ["cell", "row", "option", "treeitem"].includes(node.role);
}

async function planClick(node: UiNode, deadline: Deadline): Promise<Plan | undefined> {
  const element = elementOf(node);
  const { web, rawWidgets } = element.quirks;
  // A field's own action is what Enter does.
  if (node.role === "textfield" || node.role === "incrementor") return await planFocus(node, deadline);
  if (!web && (isItem(node) || node.role === "tab")) {
    // Where a toggle is silent, an item's flips its selection, and not its box.
    const ticks = node.states.has("checkable") && !element.quirks.silentToggle;
    const toggle = ticks ? await namedAction(element, ["toggle"], deadline) : undefined;
    const plan = toggle ?? await planSelectItem(node, deadline);
    if (plan && element.parent?.role === ROLE.LIST_BOX && element.quirks.selectsWithoutCursor) {
      return { ...plan, partial: "The row was only selected, and not activated" };
    }
    if (plan || node.role === "row") return plan;
  }
  let plan = await silentToggle(node, deadline) ?? await namedAction(element, CLICKS, deadline);
  if (!plan && rawWidgets && node.states.has("haspopup")) {
    const [inner] = await element.accessible.children(deadline);
    plan = inner && await namedAction(inner, CLICKS, deadline);
  }
  const inOpenMenu = element.parent?.role === ROLE.POPUP_MENU && !node.states.has("hidden");
  if (plan && inOpenMenu && element.quirks.leavesMenusOpen) {
    plan = { ...plan, partial: "Its menu may have stayed open" };
  }
  const inMenuBar = element.parent?.role === ROLE.MENU_BAR;
  const opensPopup = node.role === "combobox" || (!web && (node.states.has("haspopup") || inMenuBar));
  return plan && opensPopup ? { ...plan, takesFocus: true } : plan;
}

async function planToggle(node: UiNode, deadline: Deadline): Promise<Plan | undefined> {
  const element = elementOf(node);
  if (isItem(node) && !element.quirks.bridge) return undefined;
  return await silentToggle(node, deadline) ?? await namedAction(element, TOGGLES, deadline);
}

/** Not for a group box with a tick in its title, whose middle is its content. */
async function silentToggle(node: UiNode, deadline: Deadline): Promise<Plan | undefined> {
  const element = elementOf(node);
  if (!element.quirks.silentToggle || isItem(node)) return undefined;
  const plan = await namedAction(element, ["toggle"], deadline);
  if (!plan || await element.accessible.property<number>("Accessible.ChildCount", deadline) > 0) return undefined;
  return { ...plan, partial: "It was flipped without a click, which some apps do not notice" };
}

/** Apps open what is selected, since a double click has always selected its row by then. */
async function planActivateItem(node: UiNode, deadline: Deadline): Promise<Plan | undefined> {
  const activation = isItem(node) ? await namedAction(elementOf(node), ["activate"], deadline) : undefined;
  const selection = activation && node.states.has("selectable") ? await planSelectItem(node, deadline) : undefined;
  if (!activation || !selection) return activation;
  return {
    ...selection,
    label: `${selection.label} + ${activation.label}`,
    async deliver(limit) {
      await selection.deliver(limit);
      await activation.deliver(limit);
    },
  };
}

async function planExpansion(node: UiNode, deadline: Deadline): Promise<Plan | undefined> {
  const plan = await namedAction(elementOf(node), EXPANSIONS, deadline);
  return plan ?? (isItem(node) ? undefined : await planClick(node, deadline));
}

async function planFocus(node: UiNode, deadline: Deadline): Promise<Plan | undefined> {
  const element = elementOf(node);
  const { grabFocus } = element.quirks;
  if (grabFocus === "none") return await opening(namedAction(element, ["setfocus"], deadline));
  return { ...callPlan(await element.live(deadline), "Component.GrabFocus"), takesFocus: grabFocus === "activates" };
}

async function planPress(
  window: WindowInfo,
  node: UiNode,
  combo: Combo,
  deadline: Deadline,
): Promise<Plan | undefined> {
  const element = elementOf(node);
  const { provider, quirks } = element;
  if (quirks.web) return undefined;
  const keys = comboText(combo);
  if (keys === "return" && node.role === "textfield" && !node.states.has("multiline")) {
    return await namedAction(element, ["activate"], deadline);
  }
  if (keys === "return" && node.states.has("multiline")) return await planType(node, "\n", deadline);
  if ((keys === "return" || keys === "space") && node.role === "button") return await planClick(node, deadline);
  const { root } = await provider.read(window, { extent: "all", maxNodes: MAX_MENU_NODES }, deadline);
  const items = flatten(root).filter(({ role, states }) => role === "menuitem" && !states.has("disabled"));
  await provider.fill(window, items, ["shortcut"], deadline).catch(refused);
  const item = items.find(({ shortcut }) => shortcut === keys);
  return item && await namedAction(elementOf(item), CLICKS, deadline);
}
