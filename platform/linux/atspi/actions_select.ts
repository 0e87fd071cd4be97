import type { Deadline } from "../../deadline.ts";
import { flatten, type UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
import { pickOption } from "../../shared/options.ts";
import type { WindowInfo } from "../../windows.ts";
import { refused } from "./accessible.ts";
import { callPlan, namedAction } from "./actions_calls.ts";
import { ROLE } from "./bindings/constants.ts";
import { elementOf } from "./element.ts";

const OPTION_ROLES = ["option", "menuitem", "tab", "treeitem", "radiobutton", "row", "cell"];
const MAX_OPTION_NODES = 20_000;

/** Makes an entry of a list, table or tab strip the selected one, as a click on it would. */
export async function planSelectItem(node: UiNode, deadline: Deadline): Promise<Plan | undefined> {
  const { cell, parent, quirks } = elementOf(node);
  const plan = await planSelection(node, deadline);
  return plan && cell && cell.row >= 0 && !parent?.isSheet && quirks.selectsWithoutCursor
    ? { ...plan, partial: "The row is selected, but the app's cursor, which it may act on, has not moved" }
    : plan;
}

async function planSelection(node: UiNode, deadline: Deadline): Promise<Plan | undefined> {
  const element = elementOf(node);
  const { parent, cell, quirks } = element;
  const object = await element.live(deadline);
  if (parent?.isSheet) return { ...callPlan(object, "Component.GrabFocus"), takesFocus: true };
  const inCombo = parent?.parent?.role === ROLE.COMBO_BOX;
  if (inCombo && quirks.silentChoice) return undefined;
  if (!parent || quirks.web) {
    return await namedAction(element, ["select", "click", "switch", "check", "dodefault"], deadline);
  }
  const index = await object.get<number>("Accessible.GetIndexInParent", "i", deadline);
  if (cell && quirks.bridge) {
    const row = await parent.accessible.get<number>("Table.GetRowAtIndex", "i", deadline, "i", index);
    const add = callPlan(parent.accessible, "Table.AddRowSelection", "i", row);
    return {
      label: add.label,
      async deliver(limit) {
        await parent.accessible.get("Selection.ClearSelection", "b", limit).catch(refused);
        await add.deliver(limit);
      },
    };
  }
  const owner = inCombo ? parent.parent! : parent;
  const selectable = node.states.has("selectable") && node.role !== "menuitem";
  if (selectable && index >= 0 && await owner.implements("Selection", deadline)) {
    return callPlan(owner.accessible, "Selection.SelectChild", "i", index);
  }
  return await namedAction(element, ["click", "press", "toggle"], deadline);
}

export async function planSelect(
  window: WindowInfo,
  node: UiNode,
  wanted: string,
  deadline: Deadline,
): Promise<Plan | undefined> {
  const { handle } = node;
  // GTK 4 makes a combo box's options only when it opens, and takes no choice from selecting one.
  if (node.role === "combobox" && elementOf(node).quirks.rawWidgets) return undefined;
  const { root } = await handle.provider.read(
    window,
    { root: handle, extent: "all", maxNodes: MAX_OPTION_NODES },
    deadline,
  );
  const textOf = (option: UiNode): string => option.name || (flatten(option).find(({ name }) => name)?.name ?? "");
  const options = flatten(root).slice(1).filter(({ role }) => OPTION_ROLES.includes(role));
  if (options.length === 0) return undefined;
  const { option } = pickOption(options.map((option) => ({ option, name: textOf(option) })), wanted);
  return await planSelectItem(option, deadline);
}
