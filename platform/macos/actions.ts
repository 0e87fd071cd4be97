import { DesktopError, invalidArgs } from "../errors.ts";
import type { Combo } from "../input.ts";
import type { UiNode } from "../node.ts";
import type { Plan } from "../plan.ts";
import { ACTION_NAMES, type ActionName } from "../roles.ts";
import { comboText } from "../shared/shortcuts.ts";
import type { Intent } from "../tree.ts";
import type { Session } from "./ax/session.ts";
import type { Element, Settable } from "./ax/values.ts";
import { planChoice } from "./choices.ts";
import { menuShortcut } from "./keys.ts";
import { lineage, search } from "./reader.ts";
import { planScroll, planScrollTo } from "./scrolling.ts";
import { isKeyWindow, type Target } from "./target.ts";
import { planSelectText, planType } from "./text.ts";

/** AXConfirm is not among them: on a text field it is the Return key, which submits. */
const PRIMARY_ACTIONS = ["AXPress", "AXPick"];

export function actionNames({ role, states }: UiNode, native: readonly string[]): ActionName[] {
  const press = PRIMARY_ACTIONS.some((action) => native.includes(action));
  const toggles = press && states.has("checkable");
  const offered: Partial<Record<ActionName, boolean>> = {
    Click: press || states.has("selectable"),
    RightClick: native.includes("AXShowMenu"),
    SetValue: (states.has("editable") && !states.has("terminal")) || role === "slider" || role === "incrementor",
    SetFocus: states.has("editable"),
    Expand: states.has("expandable"),
    Collapse: states.has("expandable"),
    Select: role === "combobox",
    Toggle: toggles,
    Check: toggles,
    Uncheck: toggles && role !== "radiobutton",
    Scroll: role === "scrollarea",
    ScrollTo: native.includes("AXScrollToVisible"),
    TypeText: states.has("editable"),
  };
  return ACTION_NAMES.filter((name) => offered[name]);
}

export async function planAction(target: Target, intent: Intent): Promise<Plan | undefined> {
  const { role, states } = target.node;
  switch (intent.kind) {
    case "click":
      return await planMenuCommand(target) ?? await performing(target, PRIMARY_ACTIONS, states.has("haspopup")) ??
        (states.has("editable") ? setting(target, "AXFocused", true) : setting(target, "AXSelected", true));
    case "double-click":
      return performing(target, ["AXOpen"]);
    case "triple-click":
      return undefined;
    case "right-click":
      return performing(target, ["AXShowMenu"], true);
    case "toggle":
      return performing(target, PRIMARY_ACTIONS);
    case "focus":
      return setting(target, "AXFocused", true);
    case "expand":
    case "collapse": {
      const open = intent.kind === "expand";
      const popup = open && (states.has("haspopup") || role === "combobox");
      return await setting(target, "AXDisclosing", open) ?? await setting(target, "AXExpanded", open, popup) ??
        (role === "treeitem" ? undefined : performing(target, PRIMARY_ACTIONS, popup));
    }
    case "set-value":
      return states.has("terminal") ? undefined : setting(target, "AXValue", typedValue(target.node, intent.value));
    case "type":
      return planType(target, intent.text);
    case "select-text":
      return planSelectText(target, intent.start, intent.end);
    case "select":
      return planChoice(target, intent.option);
    case "scroll":
      return planScroll(target, intent.direction, intent.amount);
    case "scroll-to":
      return await performing(target, ["AXScrollToVisible"]) ?? planScrollTo(target);
    case "press":
      return planShortcut(target, intent.combo);
  }
}

/** The first of these actions that the element offers. */
async function performing(target: Target, actions: readonly string[], opensMenu = false): Promise<Plan | undefined> {
  const offered = await target.session.actions(target.element);
  const action = actions.find((name) => offered.includes(name));
  if (!action) return undefined;
  return target.plan(`ax.${action}`, (session, element) => session.perform(element, action), opensMenu);
}

async function setting(target: Target, name: string, value: Settable, opensMenu = false): Promise<Plan | undefined> {
  if (!await target.session.isSettable(target.element, name)) return undefined;
  return target.plan(`ax.Set ${name}`, (session, element) => session.set(element, name, value), opensMenu);
}

/** A slider ignores a string. */
function typedValue({ role }: UiNode, text: string): Settable {
  if (!["slider", "incrementor", "scrollbar", "levelindicator", "splitter"].includes(role)) return text;
  if (text.trim() === "" || !Number.isFinite(Number(text))) {
    throw invalidArgs(`A ${role} takes a number, not ${JSON.stringify(text)}`);
  }
  return Number(text);
}

/** The menu bar acts on the app's key window. Meant for another, a command needs that one brought forward first. */
async function planMenuCommand(target: Target): Promise<Plan | undefined> {
  const { session, window, node, element } = target;
  if (node.role !== "menuitem" || window.number === undefined || await isKeyWindow(session, window)) return undefined;
  if ((await lineage(session, element)).at(-1)!.role !== "AXMenuBar") return undefined;
  if ((await session.follow(session.application(window.pid), "AXFocusedWindow")).length === 0) return undefined;
  return target.plan("ax.Set AXMain and AXPress", async (later, item) => {
    await later.set(await window.root(later), "AXMain", true);
    if (!await isKeyWindow(later, window)) {
      throw new DesktopError("ACTION_FAILED", "Another of the app's windows would get the command, so it was not run");
    }
    await later.perform(item, "AXPress");
  }, true);
}

const SHORTCUT_ATTRIBUTES = ["AXEnabled", "AXMenuItemCmdChar", "AXMenuItemCmdVirtualKey", "AXMenuItemCmdModifiers"];

/** An inactive app often ignores a posted shortcut, so the menu item that has it is run instead. */
async function planShortcut(target: Target, combo: Combo): Promise<Plan | undefined> {
  const { session, window } = target;
  if (!combo.modifiers.some((modifier) => modifier === "meta" || modifier === "ctrl")) return undefined;
  if (!await isKeyWindow(session, window)) return undefined;
  const wanted = comboText(combo);
  const findItem = async (within: Session): Promise<Element | undefined> => {
    const [bar] = await within.follow(within.application(window.pid), "AXMenuBar");
    const items = bar ? await search(within, bar, SHORTCUT_ATTRIBUTES, (item) => menuShortcut(item) === wanted) : [];
    return items.find(({ attributes }) => attributes.flag("AXEnabled"))?.element;
  };
  if (!await findItem(session)) return undefined;
  return target.plan("ax.AXPress menu item", async (later) => {
    const item = await findItem(later);
    if (!item) throw new DesktopError("ACTION_FAILED", `The menu item for ${wanted} is no longer enabled`);
    await later.perform(item, "AXPress");
  });
}
