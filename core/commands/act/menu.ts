import { z } from "zod";
import { DesktopError } from "../../../platform/errors.ts";
import type { UiNode } from "../../../platform/node.ts";
import { actOn } from "../../actions/act.ts";
import { entriesOf, entryNamed, opensPopup, throughPopup } from "../../actions/popups.ts";
import type { ActionResult } from "../../actions/result.ts";
import { scopeArgs, timeoutArg } from "../../args.ts";
import { defineChange } from "../../command.ts";
import { elementOf, type Match } from "../../element.ts";
import { quote } from "../../render.ts";
import { attend, resolvePlace } from "../../scope.ts";
import { observeMenuBar } from "../../surfaces.ts";
import { statesOf } from "../../tree/query.ts";
import type { View } from "../../tree/view.ts";

/** Follows the path as far as the closed menus show it. `rest` lies in a menu that is filled only when it opens. */
function follow(bar: UiNode, path: readonly string[]): { node: UiNode; rest?: readonly string[] } {
  let node = bar;
  for (const [index, step] of path.entries()) {
    const parent = node;
    node = entryNamed(
      entriesOf(parent),
      ({ name }) => name,
      step,
      parent === bar ? "The menu bar" : quote(parent.name),
    );
    const rest = path.slice(index + 1);
    if (entriesOf(node).length > 0 || !(opensPopup(node) || (parent === bar && rest.length > 0))) continue;
    return { node: entryNamed(entriesOf(bar), ({ name }) => name, path[0]!, ""), rest: path.slice(1) };
  }
  return { node };
}

async function listMenus(view: View, top: readonly UiNode[]): Promise<string> {
  const descend = (nodes: readonly UiNode[], depth: number): { node: UiNode; depth: number }[] =>
    nodes.flatMap((node) => [{ node, depth }, ...descend(entriesOf(node), depth + 1)]);
  const entries = descend(top, 0);
  await view.fill(entries.map(({ node }) => node), ["shortcut"]);
  return entries.map(({ node, depth }) => {
    const states = statesOf(node).filter((state) => state === "disabled" || state === "checked");
    return " ".repeat(depth) + [quote(node.name.trim()), node.shortcut, ...states].filter(Boolean).join(" ");
  }).join("\n");
}

export const menu = defineChange({
  name: "menu",
  summary: "Run a menu item by its path; with no path, or that of a menu, list the items",
  capability: "input",
  waits: true,
  args: { path: z.string().optional().describe("Such as 'File > Save As'"), ...scopeArgs, ...timeoutArg(5000) },
  positionals: ["path"],
  text: (data: ActionResult | { text: string }) => "text" in data ? data.text : "",
  async run(call, args): Promise<ActionResult | { text: string }> {
    const place = await resolvePlace(call, args, args.path ? "last" : "last-or-focused");
    const view = call.own(await observeMenuBar(call, place, call.deadline));
    const window = attend(call, view.window.kind === "menubar" ? place.window : view.window);
    view.requireComplete();
    const path = args.path?.split(">") ?? [];
    const { node, rest: unseen } = follow(view.root, path);
    // Of a menu that is filled as it opens, Qt shows an empty shell, and GTK 4 nothing, not even an action.
    const isBare = path.length === 1 && entriesOf(node).length === 0 &&
      (node.children.some(({ role }) => role === "menu") ||
        !await window.provider.plan(window, node, { kind: "click" }, call.deadline));
    const rest = unseen ?? (isBare ? [] : undefined);
    if (!rest && (node === view.root || entriesOf(node).length > 0)) {
      return { text: await listMenus(view, entriesOf(node)) };
    }
    if (node.states.has("disabled")) {
      throw new DesktopError("ACTION_FAILED", `${quote(node.name)} is disabled`, { suggestion: "agent-desktop menu" });
    }
    // The changes that matter are the window's, also where the menu bar belongs to the app. The guards judge by the label.
    const element = { ...elementOf({ view, node }), window, ...rest && { label: path.at(-1)!.trim() } };
    if (!rest) return await actOn(call, element, { effect: { kind: "click" }, intent: { kind: "click" } });
    let text: string | undefined;
    const list = async (entries: Match[]): Promise<void> => {
      text = entries[0] ? await listMenus(entries[0].view, entries.map(({ node }) => node)) : "";
    };
    const result = await actOn(call, element, {
      effect: { kind: "click" },
      input: (hands) => throughPopup(call, element, hands, rest, list),
    });
    return text === undefined ? result : { text };
  },
});
