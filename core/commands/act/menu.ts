import { z } from "zod";
import { DesktopError } from "../../../platform/errors.ts";
import type { UiNode } from "../../../platform/node.ts";
import { actOn } from "../../actions/act.ts";
import type { ActionResult } from "../../actions/result.ts";
import { scopeArgs, timeoutArg } from "../../args.ts";
import { defineChange } from "../../command.ts";
import { elementOf } from "../../element.ts";
import { quote } from "../../render.ts";
import { attend, resolvePlace } from "../../scope.ts";
import { observeMenuBar } from "../../surfaces.ts";
import { bareName, statesOf } from "../../tree/query.ts";
import type { View } from "../../tree/view.ts";

/** The entries of a menu, looking through the unnamed containers that toolkits put between levels. */
function entriesOf(menu: UiNode): UiNode[] {
  return menu.children.flatMap((child) => {
    const isEntry = child.name !== "" &&
      ["menuitem", "menu", "menubutton", "checkbox", "radiobutton"].includes(child.role);
    const isOwnPopup = child.role === "menu" && menu.role !== "menu" && menu.children.length === 1;
    return isEntry && !isOwnPopup ? [child] : entriesOf(child);
  });
}

function follow(bar: UiNode, path: string): UiNode {
  let menu = bar;
  for (const step of path.split(">")) {
    const entries = entriesOf(menu);
    const matches = entries.filter(({ name }) => bareName(name) === bareName(step));
    if (matches.length !== 1) {
      const where = menu === bar ? "The menu bar" : quote(menu.name);
      const [code, count] = matches.length
        ? ["AMBIGUOUS_TARGET", "several entries"] as const
        : ["ELEMENT_NOT_FOUND", "no entry"] as const;
      throw new DesktopError(code, `${where} has ${count} named ${quote(step.trim())}`, {
        suggestion: "agent-desktop menu",
        details: { available: entries.map(({ name }) => name) },
      });
    }
    menu = matches[0]!;
  }
  return menu;
}

async function listMenus(view: View, menu: UiNode): Promise<{ text: string }> {
  const descend = (parent: UiNode, depth: number): { node: UiNode; depth: number }[] =>
    entriesOf(parent).flatMap((node) => [{ node, depth }, ...descend(node, depth + 1)]);
  const entries = descend(menu, 0);
  await view.fill(entries.map(({ node }) => node), ["shortcut"]);
  const lines = entries.map(({ node, depth }) => {
    const states = statesOf(node).filter((state) => state === "disabled" || state === "checked");
    return " ".repeat(depth) + [quote(node.name.trim()), node.shortcut, ...states].filter(Boolean).join(" ");
  });
  return { text: lines.join("\n") };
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
    const window = attend(call, place.window);
    view.requireComplete();
    const node = args.path ? follow(view.root, args.path) : view.root;
    if (node === view.root || entriesOf(node).length > 0) return await listMenus(view, node);
    if (node.states.has("disabled")) {
      throw new DesktopError("ACTION_FAILED", `${quote(node.name)} is disabled`, { suggestion: "agent-desktop menu" });
    }
    // The changes that matter are the window's, also where the menu bar belongs to the app.
    const element = { ...elementOf({ view, node }), window };
    return await actOn(call, element, { effect: { kind: "click" }, intent: { kind: "click" } });
  },
});
