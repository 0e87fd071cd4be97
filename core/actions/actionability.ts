/** Whether an element can be acted on now, and where a pointer would have to go. */
import type { Deadline } from "../../platform/deadline.ts";
import { DesktopError } from "../../platform/errors.ts";
import { centre, intersection, isEmpty, type Point } from "../../platform/geometry.ts";
import { flatten, releaseTree, type UiNode } from "../../platform/node.ts";
import type { Call } from "../call.ts";
import { until } from "../conditions/until.ts";
import { type Element, reread } from "../element.ts";
import { boundsOf } from "../tree/outline.ts";
import { isInteractive } from "../tree/query.ts";
import { observe } from "../tree/view.ts";
import { located } from "./locate.ts";

const POLL_MS = 100;
/** Two reads of the bounds this far apart must agree before a pointer is aimed. */
const STABLE_MS = 16;

export function whereToType({ window }: Element): string {
  return `agent-desktop find --role textfield --window-id ${window.id}; or, where an editor is open but not listed: agent-desktop type window TEXT`;
}

export interface Check {
  check: "visible" | "stable" | "enabled" | "receives_events" | "editable" | "supported_action";
  status: "pass" | "fail" | "unknown";
  reason?: string;
  occluder?: object;
}

export interface Report {
  actionable: boolean;
  checks: Check[];
}

function check(name: Check["check"], passes: boolean, reason: string): Check {
  return passes ? { check: name, status: "pass" } : { check: name, status: "fail", reason };
}

function reportOf(checks: Check[]): Report {
  return { actionable: checks.every(({ status }) => status !== "fail"), checks };
}

export function takesText({ role, states }: UiNode): boolean {
  if (states.has("terminal")) return true;
  return !states.has("readonly") && (states.has("editable") || ["textfield", "incrementor", "cell"].includes(role));
}

/** The checks that need only the node's states. An item of a closed menu can be run without being shown. */
export function stateReport(node: UiNode, needsText: boolean): Report {
  return reportOf([
    check("visible", !node.states.has("hidden") || node.role === "menuitem", "it is hidden"),
    check("enabled", !node.states.has("disabled"), "it is disabled"),
    ...needsText ? [check("editable", takesText(node), "it takes no text")] : [],
  ]);
}

/** The element as it is now. The view lasts until the call ends. */
export async function fresh(call: Call, element: Element, deadline?: Deadline): Promise<Element> {
  const { view, node } = await reread(call, element.window, element.identity, deadline);
  return { ...element, view: call.own(view), node };
}

async function waitFor(
  call: Call,
  first: Element,
  inspect: (element: Element) => Promise<Report>,
  deadline = call.deadline,
): Promise<Element> {
  let report: Report | undefined;
  const options = { deadline, once: call.args.timeout_ms === 0, pollMs: POLL_MS };
  const ready = await until(call, options, async () => {
    const element = report ? await fresh(call, first) : first;
    report = await inspect(element);
    return report.actionable ? element : undefined;
  });
  call.trace(ready ? "actionability.check.ok" : "actionability.check.error", {
    checks: report?.checks.map(({ check, status }) => ({ check, status })),
  });
  if (ready) return ready;
  const failed = report?.checks.find(({ status }) => status === "fail");
  throw new DesktopError("TIMEOUT", `The ${first.node.role} cannot be acted on: ${failed?.reason}`, {
    suggestion: "agent-desktop read",
    details: { kind: "actionability_timeout", last_report: report, ...report },
  });
}

/** Waits until the element is shown and enabled. */
export function awaitActionable(call: Call, element: Element, needsText: boolean): Promise<Element> {
  if (needsText && !takesText(element.node) && !element.node.states.has("disabled")) {
    throw new DesktopError("ACTION_NOT_SUPPORTED", `The ${element.node.role} takes no text`, {
      suggestion: whereToType(element),
      details: { ...stateReport(element.node, true) },
    });
  }
  return waitFor(call, element, ({ node }) => Promise.resolve(stateReport(node, false)));
}

/** The middle of the part of the element that lies inside its window. */
function aimAt({ node: { bounds }, window }: Element): Point | undefined {
  if (bounds?.space !== "screen" || isEmpty(bounds)) return undefined;
  const area = window.bounds ? intersection(bounds, window.bounds) : bounds;
  return area && centre(area);
}

/** Another control that the app would give a click at this point. */
async function occluderAt(call: Call, { window, node }: Element, point: Point): Promise<object | undefined> {
  const hit = await window.provider.elementAt?.(window, point, call.deadline);
  if (!hit) return undefined;
  try {
    if (hit.handle.key === node.handle.key) return undefined;
    const holds = async (outer: UiNode, inner: UiNode): Promise<boolean> => {
      using view = await observe(call, window, { root: outer.handle, extent: "visible" });
      return flatten(view.root).some(({ handle }) => handle.key === inner.handle.key);
    };
    if (await holds(node, hit) || await holds(hit, node)) return undefined;
    // A label drawn over its field or checkbox passes the click on.
    if (hit.role === "statictext" && !isInteractive(hit) && hit.name.trim() === node.name.trim()) return undefined;
    await window.provider.fill(window, [hit], ["bounds"], call.deadline);
    return { role: hit.role, name: hit.name, bounds: boundsOf(hit.bounds) };
  } finally {
    releaseTree(hit);
  }
}

/** Where to aim a pointer, once the element has stopped moving and nothing covers it. */
export async function pointerTarget(call: Call, first: Element, patience?: Deadline): Promise<Point> {
  let point: Point | undefined;
  await waitFor(call, first, async (element) => {
    await element.view.fill([element.node], ["bounds"]);
    const unplaced = (): boolean => element.node.bounds?.space === "window";
    if (unplaced()) {
      const window = await located(call, element.window);
      await window.provider.fill(window, [element.node], ["bounds"], call.deadline);
      // Locating a window has already shown that it stands still and uncovered.
      point = element.node.states.has("offscreen") ? undefined : aimAt({ ...element, window });
      if (!unplaced()) return reportOf([check("visible", point !== undefined, "it is not on screen")]);
      throw new DesktopError(
        "ACTION_NOT_SUPPORTED",
        "The window's place on the screen is not known, so no pointer is aimed",
        {
          suggestion: "Run the app on a private desktop: agent-desktop desktop start work",
          details: { cause: "wayland_session" },
        },
      );
    }
    point = element.node.states.has("offscreen") || element.node.states.has("hidden") ? undefined : aimAt(element);
    if (!point) return reportOf([check("visible", false, "it is not on screen")]);
    const [occluder] = await Promise.all([occluderAt(call, element, point), call.deadline.sleep(STABLE_MS)]);
    const later = await fresh(call, element);
    await later.view.fill([later.node], ["bounds"]);
    return reportOf([
      check("visible", true, ""),
      check("stable", JSON.stringify(aimAt(later)) === JSON.stringify(point), "it is moving"),
      { ...check("receives_events", !occluder, "another element covers it"), occluder },
    ]);
  }, patience);
  return point!;
}
