import { z } from "zod";
import type { Deadline } from "../../../platform/deadline.ts";
import { invalidArgs } from "../../../platform/errors.ts";
import { intersection, type Rect, screenPoint, screenRect } from "../../../platform/geometry.ts";
import type { Plan } from "../../../platform/plan.ts";
import type { WindowChange, WindowInfo } from "../../../platform/windows.ts";
import { focusWindow as takeFocus } from "../../actions/focus.ts";
import { applyChange } from "../../actions/pipeline.ts";
import { type ActionResult, skipped, type Verdict, type WindowTarget, windowTarget } from "../../actions/result.ts";
import { requireHeaded } from "../../actions/routes.ts";
import { type Scope, scopeArgs, timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineChange } from "../../command.ts";
import { until } from "../../conditions/until.ts";
import { visibleWindows } from "../../guards/visibility.ts";
import {
  attend,
  isListed,
  layersOf,
  narrow,
  refresh,
  resolveWindow,
  windowNotFound,
  windowRecord,
} from "../../scope.ts";
import { boundsOf } from "../../tree/outline.ts";

/** Window systems keep coordinates in 16 bits. */
const MAX_COORDINATE = 32_767;
/** Window managers animate, and an app may save before it closes. */
const EFFECT_MS = 2000;

const windowArgs = { ...scopeArgs, ...timeoutArg(5000) };
const coordinate = z.number().min(-MAX_COORDINATE).max(MAX_COORDINATE).describe("On the screen");
const length = z.number().min(1).max(MAX_COORDINATE).describe("In screen units");

type WindowReport = ActionResult & { target: WindowTarget };

interface Goal {
  /** Undefined where this desktop does not tell. */
  isMet(window: WindowInfo): boolean | undefined;
  details: Record<string, unknown>;
  shortfall: string;
}

async function reach(call: Call, window: WindowInfo, change: WindowChange, goal: Goal): Promise<WindowReport> {
  const plan = await call.platform.windows.plan(window, change, call.deadline);
  const { details } = goal;
  const result = await applyChange(call, {
    route: "system",
    plan,
    window,
    async recheck() {
      const now = await refresh(call, window);
      return now && goal.isMet(now) ? skipped(call.command.name, plan.label, { details }) : undefined;
    },
    verifyMs: EFFECT_MS,
    async verify(deadline): Promise<Verdict> {
      const now = await refresh(call, window, deadline);
      const met = now && goal.isMet(now);
      if (met === undefined) return { outcome: "unverified", reason: "insufficient_evidence" };
      if (met) return { outcome: "verified", details };
      return {
        outcome: "contradicted",
        message: goal.shortfall,
        details: { ...details, bounds: boundsOf(now!.bounds) },
      };
    },
  });
  return { ...result, target: windowTarget(window) };
}

function geometryGoal(call: Call, scope: string, wanted: Partial<Omit<Rect, "space">>): Goal {
  const { tolerance, units } = call.platform.windows.geometry;
  const sides = Object.entries(wanted) as [keyof typeof wanted, number][];
  return {
    isMet: ({ bounds }) => bounds && sides.every(([side, value]) => Math.abs(bounds[side] - value) <= tolerance),
    details: { verification_scope: scope, tolerance, units },
    shortfall: "The app or the window manager did not allow that; details.bounds is what the window has now",
  };
}

export const moveWindow = defineChange({
  name: "move-window",
  summary: "Move a window's top left corner to a point",
  capability: "input",
  args: { x: coordinate, y: coordinate, ...windowArgs },
  async run(call, { x, y, ...scope }) {
    const window = await resolveWindow(call, scope, "last");
    const moved = screenRect(x, y, window.bounds?.width ?? 1, window.bounds?.height ?? 1);
    if (!(await call.platform.display.monitors(call.deadline)).some(({ bounds }) => intersection(bounds, moved))) {
      throw invalidArgs(`At ${x},${y} the window would be on no display`, {
        suggestion: "agent-desktop list-displays",
      });
    }
    const goal = geometryGoal(call, "window_position", { x, y });
    return { ...await reach(call, window, { kind: "move", to: screenPoint(x, y) }, goal), x, y };
  },
});

export const resizeWindow = defineChange({
  name: "resize-window",
  summary: "Give a window a size",
  capability: "input",
  args: { width: length, height: length, ...windowArgs },
  async run(call, { width, height, ...scope }) {
    const window = await resolveWindow(call, scope, "last");
    const goal = geometryGoal(call, "window_size", { width, height });
    return { ...await reach(call, window, { kind: "resize", width, height }, goal), width, height };
  },
});

async function changeState(call: Call, scope: Scope, kind: "minimize" | "maximize"): Promise<WindowReport> {
  const state = `${kind}d` as const;
  return await reach(call, await resolveWindow(call, scope, "last"), { kind }, {
    isMet: (window) => window[state],
    details: { verification_scope: `window_${state}_state` },
    shortfall: `The window was not ${state}; it may not allow that`,
  });
}

export const minimize = defineChange({
  name: "minimize",
  summary: "Minimize a window",
  capability: "input",
  args: windowArgs,
  run: (call, args) => changeState(call, args, "minimize"),
});

export const maximize = defineChange({
  name: "maximize",
  summary: "Maximize a window",
  capability: "input",
  args: windowArgs,
  run: (call, args) => changeState(call, args, "maximize"),
});

export const restore = defineChange({
  name: "restore",
  summary: "Bring back a minimized window, or unmaximize one",
  capability: "input",
  args: windowArgs,
  async run(call, args): Promise<WindowReport> {
    const window = await resolveWindow(call, args, "last");
    const request = await call.platform.windows.plan(window, { kind: "restore" }, call.deadline);
    const state = window.minimized ? "minimized" : "maximized";
    // The contract promises no read-back here, but the next command should find the window restored.
    const deliver = async (deadline: Deadline): Promise<void> => {
      await request.deliver(deadline);
      await until(
        call,
        { deadline: deadline.within(Math.min(EFFECT_MS, deadline.remainingMs / 2)), pollMs: 25 },
        async () => !(await refresh(call, window, deadline))?.[state] || undefined,
      );
    };
    const result = await applyChange(call, { route: "system", plan: { ...request, deliver }, window });
    return { ...result, target: windowTarget(window) };
  },
});

export const closeWindow = defineChange({
  name: "close-window",
  summary: "Ask one window to close, as its close button does",
  capability: "apps",
  args: windowArgs,
  async run(call, args): Promise<WindowReport & { closed: boolean }> {
    const window = await resolveWindow(call, args, "last");
    const { windows } = call.platform;
    const dialogIds = async (deadline: Deadline): Promise<string[]> =>
      layersOf(window, await windows.list({ pids: [window.pid] }, deadline)).map(({ id }) => id);
    const earlier = await dialogIds(call.deadline);
    let closed = false;
    const result = await applyChange(call, {
      route: "system",
      plan: await windows.plan(window, { kind: "close" }, call.deadline),
      window,
      effect: { kind: "motion" },
      verifyMs: EFFECT_MS,
      async verify(deadline): Promise<Verdict> {
        closed = !await refresh(call, window, deadline);
        if (closed) return { outcome: "verified", details: { verification_scope: "window_closed" } };
        // The app asks first, as about unsaved work. Its question is among the changes.
        const asks = (await dialogIds(deadline)).some((id) => !earlier.includes(id));
        return asks
          ? { outcome: "unverified", reason: "postcondition_mismatch" }
          : { outcome: "contradicted", message: "The window is still open" };
      },
    });
    return { ...result, target: windowTarget(window), closed };
  },
});

async function windowTitled(call: Call, title: string, { app, window_id: id }: Scope): Promise<WindowInfo> {
  const candidates = (await visibleWindows(call, app)).filter((window) =>
    isListed(window) && (id ?? window.id) === window.id && window.title.toLowerCase().includes(title.toLowerCase())
  );
  if (candidates.length === 0) throw windowNotFound(`No window's title contains ${JSON.stringify(title)}`);
  const exact = candidates.filter((window) => window.title === title);
  return attend(call, narrow(call, exact.length > 0 ? exact : candidates, `The title ${JSON.stringify(title)}`));
}

export const focusWindow = defineChange({
  name: "focus-window",
  summary: "Raise a window and give it the keyboard focus",
  capability: "input",
  args: { title: z.string().min(1).optional().describe("Part of the window's title"), ...windowArgs },
  async run(call, { title, ...scope }) {
    if ((title ?? scope.app ?? scope.window_id) === undefined) {
      throw invalidArgs("Name a window with --app, --window-id or --title");
    }
    requireHeaded(call, "focus_steal");
    const window = title === undefined
      ? await resolveWindow(call, scope, "last")
      : await windowTitled(call, title, scope);
    const { label } = await call.platform.windows.plan(window, { kind: "focus" }, call.deadline);
    const plan: Plan = { label, deliver: (deadline) => takeFocus(call, window, deadline) };
    let focused = window;
    const result = await applyChange(call, {
      route: "system",
      plan,
      window,
      keepsFocus: true,
      async verify(deadline): Promise<Verdict> {
        focused = await refresh(call, window, deadline) ?? window;
        return focused.focused
          ? { outcome: "verified", details: { verification_scope: "window_focus" } }
          : { outcome: "contradicted", message: "The window lost the focus again" };
      },
    });
    return { ...result, focused: windowRecord(focused) };
  },
});
