/** Chooses, beforehand, the one way that a change is sent. */
import { Deadline } from "../../platform/deadline.ts";
import { DesktopError, ignoring } from "../../platform/errors.ts";
import type { Gesture } from "../../platform/input.ts";
import type { Plan } from "../../platform/plan.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Call } from "../call.ts";
import { isListed, windowById } from "../scope.ts";
import type { Routed } from "./change.ts";
import { FocusMoves, focusWindow, KeyGuard } from "./focus.ts";
import { gesturesOf, planInput, type Synthetic } from "./synthetic.ts";

const IDLE_BEFORE_BORROWING_MS = 1000;
const AIMING_SHARE = 0.4;
const GIVE_BACK_LIMIT_MS = 3000;

export interface Ways {
  window: WindowInfo;
  semantic?(): Promise<Plan | undefined>;
  /** The same change as input, for a window that is not focused (`window`) or is (`real`). Undefined if it has none. */
  synthetic?(by: "window" | "real", patience?: Deadline): Promise<Synthetic | undefined>;
  /** Takes over the giving back of what was borrowed, for an effect that lasts only while the pointer stays. */
  keepLoan?(giveBack: () => Promise<void>): void;
}

/** The refusal of something that needs the real pointer or keyboard, or the focus. */
function needsHeaded(call: Call, effect: "focus_steal" | "cursor_move", mayBorrow = false): DesktopError {
  const what = effect === "cursor_move" ? "the real pointer" : "the person's focus";
  const borrow = mayBorrow && call.platform.input.borrow ? "--borrow-focus, which puts it back afterwards, or " : "";
  return new DesktopError("POLICY_DENIED", `Here, ${call.command.name} needs ${what}`, {
    suggestion: `Repeat it with ${borrow}--headed`,
    details: {
      effect,
      check: "foreground",
      foreground_effect: true,
      kind: effect === "cursor_move" ? "pointer_required" : "focus",
    },
  });
}

/** For a command that always uses the real pointer or keyboard, or takes the focus. */
export function requireHeaded(call: Call, effect: "focus_steal" | "cursor_move"): void {
  if (!call.headed) throw needsHeaded(call, effect);
  call.require("headed");
}

function borrowed(call: Call, plan: Plan, keepLoan: Ways["keepLoan"]): Plan {
  return {
    label: plan.label,
    async deliver(deadline) {
      const loan = await call.platform.input.borrow!(IDLE_BEFORE_BORROWING_MS, deadline).catch((error) => {
        throw DesktopError.from(error).with({ delivery: "not_delivered" });
      });
      const moves = call.engine.service(FocusMoves);
      moves.loans++;
      const stop = new AbortController();
      for (const signal of [loan.interrupted, deadline.signal]) signal?.addEventListener("abort", () => stop.abort());
      try {
        await plan.deliver(Deadline.after(deadline.remainingMs, stop.signal));
      } catch (error) {
        if (!loan.interrupted.aborted) throw error;
        throw new DesktopError("ACTION_FAILED", "The person took the pointer or keyboard back", {
          delivery: DesktopError.from(error).options.delivery,
          details: { kind: "interrupted_by_person" },
          suggestion: "agent-desktop read",
        });
      } finally {
        const giveBack = (): Promise<void> =>
          loan.giveBack(Deadline.after(GIVE_BACK_LIMIT_MS)).finally(() => moves.loans--);
        if (keepLoan) keepLoan(giveBack);
        else await giveBack();
      }
    },
  };
}

/** Real input goes wherever the focus and the pointer are, so the window must be proven to be there first. */
function bringForward(call: Call, window: WindowInfo, gestures: readonly Gesture[]): Plan {
  const { windows } = call.platform;
  const points = gestures.flatMap((gesture) =>
    "at" in gesture ? [gesture.at] : "from" in gesture ? [gesture.from] : []
  );
  const coverOf = async (deadline: Deadline): Promise<string | undefined> =>
    (await Promise.all(points.map((point) => windows.idAt(point, deadline)))).find((id) => id && id !== window.id);
  return {
    label: "focus window",
    async deliver(deadline) {
      try {
        const ready = await windows.focusedId(deadline) === window.id && !await coverOf(deadline);
        if (ready) return;
        if (isListed(window)) await focusWindow(call, window, deadline);
        let id = await coverOf(deadline);
        // A window manager may raise a moment after it focuses.
        for (const limit = deadline.within(300); id && !limit.expired; id = await coverOf(deadline)) {
          await limit.sleep(20);
        }
        const cover = id === undefined ? undefined : await windowById(call, id, deadline);
        // The window's own popup is drawn over it, and may be what holds the target.
        if (id === undefined || (cover && !isListed(cover) && cover.pid === window.pid)) return;
        throw new DesktopError("ACTION_FAILED", "Another window covers the target", {
          suggestion: "agent-desktop list-windows",
          details: {
            kind: "occluded",
            occluder: { role: "window", name: cover && call.censored(cover).title, bounds: cover?.bounds },
          },
        });
      } catch (error) {
        throw DesktopError.from(error).with({ delivery: "not_delivered" });
      }
    },
  };
}

/** A plan that needs the real devices or the focus, under whichever flag allows that. */
function inForeground(call: Call, { window, keepLoan }: Ways, plan: Plan): Routed {
  call.require("headed", window);
  return call.headed ? { route: "headed", plan } : { route: "borrowed", plan: borrowed(call, plan, keepLoan) };
}

export function mayUseForeground({ headed, globals, platform }: Call): boolean {
  return headed || (globals.borrow_focus === true && platform.input.borrow !== undefined);
}

export async function chooseRoute(call: Call, ways: Ways): Promise<Routed> {
  const { window, semantic, synthetic } = ways;
  const { globals, platform, deadline } = call;
  const mayTakeFocus = mayUseForeground(call);

  const own = await semantic?.();
  if (own && !own.takesFocus && !own.partial) return { route: "accessibility", plan: own };

  // With a partial plan to fall back on, an element that cannot be aimed at is no failure.
  const asInput = async (by: "window" | "real"): Promise<Synthetic | undefined> => {
    if (!own?.partial) return await synthetic?.(by);
    if (window.minimized) return undefined;
    return await synthetic?.(by, deadline.within(deadline.remainingMs * AIMING_SHARE))
      .catch(ignoring("ACTION_FAILED", "ACTION_NOT_SUPPORTED", "TIMEOUT"));
  };
  const addressed = window.provider.input ?? platform.input.addressed;
  const quiet = addressed && !globals.semantic_only ? await asInput("window") : undefined;
  const { honours, mostClicks = Infinity, popupsGrab } = window.provider.habits(window);
  const isHonoured = (gesture: Gesture): boolean =>
    honours.has(gesture.kind) && (gesture.kind !== "click" || gesture.count <= mostClicks);
  if (quiet && !(quiet.opensPopup && popupsGrab) && gesturesOf(quiet).every(isHonoured)) {
    const plan = await planInput(quiet, (gestures) => addressed!.plan(window, gestures, deadline));
    if (plan && !plan.takesFocus) return { route: "window", plan };
  }

  // An open popup takes only real input, as does any window where none can be addressed.
  const prefersReal = own?.partial && mayTakeFocus && !globals.semantic_only && (quiet?.opensPopup || !addressed);
  if (own && !own.takesFocus && !prefersReal) return { route: "accessibility", plan: own };
  if (own && mayTakeFocus && !prefersReal) {
    const routed = inForeground(call, ways, own);
    return routed.route === "headed" ? { route: "accessibility", plan: own } : routed;
  }
  const real = await asInput("real");
  if (!real && prefersReal && !own.takesFocus) return { route: "accessibility", plan: own };
  if (!real && !own) {
    throw new DesktopError("ACTION_NOT_SUPPORTED", `The element does not support ${call.command.name}`, {
      suggestion: "agent-desktop read",
      details: { actionable: false, checks: [{ check: "supported_action", status: "fail" }] },
    });
  }
  if (!real || !mayTakeFocus) {
    const pointer = !own && !real!.opensPopup &&
      gesturesOf(real!).some(({ kind }) => kind !== "text" && kind !== "keys");
    throw needsHeaded(call, pointer ? "cursor_move" : "focus_steal", true);
  }
  const forward = bringForward(call, window, gesturesOf(real));
  const input = (await planInput(real, (gestures) => platform.input.plan(gestures, deadline)))!;
  const deliver: Plan["deliver"] = async (limit) => {
    await call.engine.service(KeyGuard).lift();
    await forward.deliver(limit);
    await input.deliver(limit);
  };
  return inForeground(call, ways, { label: input.label, deliver });
}
