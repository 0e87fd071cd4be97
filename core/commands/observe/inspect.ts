import { z } from "zod";
import { DesktopError } from "../../../platform/errors.ts";
import { isEmpty } from "../../../platform/geometry.ts";
import { MAX_TEXT_BYTES, pointArg, scopeArgs, targetArgs, timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineCommand } from "../../command.ts";
import { type Element, resolveElement } from "../../element.ts";
import { attend, resolveWindow, windowById, windowRecord } from "../../scope.ts";
import { boundsOf } from "../../tree/outline.ts";
import { isShown, statesOf } from "../../tree/query.ts";
import { nodeAt } from "../../tree/node_at.ts";
import { observe } from "../../tree/view.ts";
import { requireOnScreen } from "../act/pointer.ts";
import { isCheckable, isChecked, isExpandable } from "../act/state.ts";
import { describeMatches } from "./find.ts";

const VALUE_FIRST = ["textfield", "combobox", "listbox", "datefield", "timefield"];

/** The element's value, beyond the length that a tree holds. Undefined for a secret field. */
export async function valueOf(call: Call, { window, view, node }: Element): Promise<string | undefined> {
  if (node.states.has("secure")) return undefined;
  const page = node.role === "textfield" &&
    await window.provider.readText(window, node, { offset: 0, limit: MAX_TEXT_BYTES }, call.deadline);
  if (page) return page.text;
  await view.fill([node], ["value"]);
  return node.value;
}

export async function isVisible({ view, node }: Element): Promise<boolean> {
  await view.fill([node], ["bounds"]);
  return isShown(node) && node.bounds !== undefined && !isEmpty(node.bounds);
}

export const get = defineCommand({
  name: "get",
  summary: "Read one property of an element",
  capability: "read",
  args: {
    ...targetArgs,
    property: z.enum(["text", "value", "title", "bounds", "role", "states", "url"]).default("text").describe(
      "What to read",
    ),
  },
  positionals: ["ref_id"],
  async run(call, { property, ...args }) {
    const element = await resolveElement(call, args.ref_id, args);
    const { view, node } = element;
    if (property === "bounds" || property === "url") await view.fill([node], [property]);
    const content = property === "text" || property === "value" ? await valueOf(call, element) : undefined;
    const name = node.name || undefined;
    const value = {
      text: VALUE_FIRST.includes(node.role) ? content ?? name : name ?? content,
      value: content,
      title: name,
      bounds: boundsOf(node.bounds),
      role: node.role,
      states: statesOf(node),
      url: node.url,
    }[property];
    const truncated = (value === content && [...content ?? ""].length >= MAX_TEXT_BYTES) || undefined;
    return { ref: args.ref_id, property, value: value ?? null, live: property === "bounds" || undefined, truncated };
  },
});

export const is = defineCommand({
  name: "is",
  summary: "Check one state of an element",
  capability: "read",
  args: {
    ...targetArgs,
    property: z.enum(["visible", "enabled", "checked", "focused", "expanded", "selected"]).default("visible").describe(
      "What to check",
    ),
  },
  positionals: ["ref_id"],
  async run(call, { property, ...args }) {
    const element = await resolveElement(call, args.ref_id, args);
    const { node, node: { states } } = element;
    const selectable = states.has("selectable") || states.has("selected") ||
      ["option", "tab", "treeitem", "row", "cell"].includes(node.role);
    const [applicable, result] = {
      visible: [true, property === "visible" && await isVisible(element)],
      enabled: [true, !states.has("disabled")],
      checked: [isCheckable(node), isChecked(node)],
      focused: [true, states.has("focused")],
      expanded: [isExpandable(node), states.has("expanded")],
      selected: [selectable, states.has("selected")],
    }[property];
    return { ref: args.ref_id, property, result: applicable! && result!, applicable: applicable! };
  },
});

export const elementAt = defineCommand({
  name: "element-at",
  summary: "Say which element is at a screen point",
  capability: "read",
  args: { xy: pointArg.describe("A screen point, x,y"), ...scopeArgs, ...timeoutArg(5000) },
  async run(call, args) {
    const point = await requireOnScreen(call, args.xy);
    const scoped = args.app !== undefined || args.window_id !== undefined;
    const id = scoped ? undefined : await call.platform.windows.idAt(point, call.deadline);
    const window = scoped ? await resolveWindow(call, args, "last") : id && await windowById(call, id);
    const view = window && call.own(await observe(call, window, { extent: "visible" }));
    const node = view && await nodeAt(view, point);
    if (!view || !node) {
      const candidates = window ? [window] : await call.platform.windows.list({}, call.deadline);
      if (candidates.some(({ bounds, minimized }) => !bounds && !minimized)) {
        throw new DesktopError("ACTION_NOT_SUPPORTED", "This desktop does not tell where its windows are", {
          suggestion: "agent-desktop look",
          details: { kind: "window_origin_unknown", cause: "wayland_session" },
        });
      }
      throw new DesktopError("ELEMENT_NOT_FOUND", `No element is at ${point.x},${point.y}`, {
        suggestion: "agent-desktop list-windows",
      });
    }
    await view.fill([node], ["bounds"]);
    const { found: [match], id: snapshotId } = await describeMatches(call, view, [node]);
    const element = { ...match!, bounds: boundsOf(node.bounds) };
    return {
      ...element,
      x: point.x,
      y: point.y,
      snapshot_id: snapshotId,
      window: windowRecord(attend(call, view.window)),
    };
  },
});
