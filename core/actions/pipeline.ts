/** The one path of every change: guards, lock, record, deliver, settle, read back, record, report. */
import { Deadline } from "../../platform/deadline.ts";
import { type Delivery, DesktopError, hasCode } from "../../platform/errors.ts";
import { Pause, pausedError } from "../guards/pause.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Call } from "../call.ts";
import { Alarm, until } from "../conditions/until.ts";
import { disposition } from "../envelope.ts";
import { Guards } from "../guards/guards.ts";
import { windowById } from "../scope.ts";
import { keepPicture } from "../sessions/artifacts.ts";
import type { Change } from "./change.ts";
import { describeChanges, readScene, type Scene, surfacesOf, windowsAround } from "./changes.ts";
import { Expectations } from "./expectations.ts";
import { FocusKeeper, FocusMoves } from "./focus.ts";
import { Locks } from "./locks.ts";
import type { ActionResult, ExpectationResult, Step, Verdict } from "./result.ts";
import { requireHeaded } from "./routes.ts";
import { settle } from "./settle.ts";

/** Input that has begun is given at least this long to finish and be read back, however long its target took to find. */
const MIN_DELIVERY_MS = 2000;
const VERIFY_MS = 1000;
/** How long an action with no read-back of its own is given to show a first effect. */
const FIRST_EVENT_MS = 150;
const FIRST_DIALOG_EVENT_MS = 1000;
const REPORTS_SURFACES = /^((double-|triple-|right-)?click|expand|select|press|menu)$/;

export async function windowAimedAt(
  call: Call,
  { window, element, point }: Pick<Change, "window" | "element" | "point">,
): Promise<WindowInfo | undefined> {
  if (window || element || !point) return window ?? element?.window;
  const id = await call.platform.windows.idAt(point, call.deadline);
  return id === undefined ? undefined : await windowById(call, id);
}

function usesWholeScreen({ route, plan, keepsFocus }: Change): boolean {
  return route === "headed" || route === "borrowed" || plan.takesFocus === true || keepsFocus === true;
}

async function readBack(
  call: Call,
  { verify, verifyMs = VERIFY_MS }: Change,
  deadline: Deadline,
): Promise<Verdict | undefined> {
  if (!verify) return undefined;
  let verdict: Verdict = { outcome: "unverified", reason: "final_read_failed" };
  await until(call, { deadline: deadline.within(verifyMs), pollMs: 25 }, async () => {
    verdict = await verify(deadline);
    return verdict.outcome !== "contradicted" || undefined;
  }).catch(() => verdict = { outcome: "unverified", reason: "final_read_failed" });
  return verdict;
}

function resultOf(action: string, change: Change, verdict?: Verdict, expectations?: ExpectationResult[]): ActionResult {
  const proven = expectations?.some(({ outcome }) => outcome === "became_true") &&
    expectations.every(({ outcome }) => outcome !== "not_met");
  const { partial } = change.plan;
  const verified = proven === true || (verdict?.outcome === "verified" && !partial);
  const synthetic = change.route !== "accessibility" && change.route !== "system";
  const step: Step = {
    label: change.plan.label,
    outcome: "succeeded",
    route: change.route,
    mechanism: synthetic ? "physical_synthetic" : "semantic_api",
    verified,
  };
  const details = verdict?.outcome === "unverified"
    ? { verification_scope: "unavailable", verification_reason: verdict.reason }
    : verdict?.details;
  return {
    action,
    disposition: disposition(verified ? "delivered_verified" : "delivered_unverified"),
    steps: [step],
    post_state: verdict?.postState,
    details: partial ? { ...details, warning: `${partial}. Check before going on` } : details,
    expectations,
  };
}

/** The error for an effect that was looked for and not found. The input was sent all the same. */
function shortfall({ changes, ...result }: ActionResult, verdict?: Verdict): DesktopError | undefined {
  const unmet = result.expectations?.find(({ outcome }) => outcome === "not_met");
  const common = { delivery: "delivered_unverified" as Delivery, suggestion: "agent-desktop read" };
  if (unmet) {
    return new DesktopError(
      "ACTION_FAILED",
      `The action was sent, but ${JSON.stringify(unmet.condition)} did not come true`,
      {
        ...common,
        details: { kind: "expectation_not_met", expectations: result.expectations, after_action: result, changes },
      },
    );
  }
  if (verdict?.outcome !== "contradicted") return undefined;
  return new DesktopError("ACTION_FAILED", verdict.message, {
    ...common,
    details: {
      kind: "post_action_verification",
      ...verdict.details,
      post_state: verdict.postState,
      after_action: result,
      changes,
    },
  });
}

/** A pause cuts it short, as does the caller. */
async function deliver(call: Call, change: Change, alarm: Alarm, deadline: Deadline): Promise<void> {
  const pause = call.engine.service(Pause);
  using interruption = pause.interruption(call.caller.signal);
  const untilPaused = Deadline.after(deadline.remainingMs, interruption.signal);
  if (change.element?.snapshot) change.element.snapshot.spent = true;
  call.engine.announce((service) => service.onChange?.(call, change));
  // A suspended client takes no news once its socket is full, and must not keep the app's lock.
  await untilPaused.race(call.caller.tell({ sending: change.action ?? call.command.name }), "telling").catch(() => {});
  await alarm.sleep(0);
  if (untilPaused.expired) {
    throw interrupted(untilPaused.error("preparing the change")).with({ delivery: "not_delivered" });
  }
  await untilPaused.race(change.plan.deliver(untilPaused), "sending the change").catch((thrown) => {
    throw interrupted(thrown);
  });

  function interrupted(thrown: unknown): DesktopError {
    return hasCode(thrown, "TIMEOUT") && pause.isPaused ? pausedError() : DesktopError.from(thrown);
  }
}

export async function applyChange(call: Call, planned: Change): Promise<ActionResult> {
  const { engine } = call;
  if (planned.route === "system" && planned.plan.takesFocus) requireHeaded(call, "focus_steal");
  const window = await windowAimedAt(call, planned);
  const change = { ...planned, window };
  const action = change.action ?? call.command.name;
  const permit = await engine.service(Guards).permit(call, change);

  const wholeScreen = usesWholeScreen(change);
  const locks = change.unlocked ? undefined : engine.service(Locks);
  using _appLock = await locks?.app(window?.pid ?? change.app?.pid, call.deadline);
  const watched = change.effect && window?.accessible ? window : undefined;
  const reports = watched && !change.preliminary && call.args.no_changes !== true;
  const keepsFocus = change.keepsFocus || (wholeScreen && change.route !== "borrowed");
  using alarm = new Alarm(call, Deadline.after(call.deadline.remainingMs + MIN_DELIVERY_MS, call.caller.signal));
  const [before] = await Promise.all([
    reports ? readScene(call, watched, call.deadline) : watched && windowsOnly(call, watched),
    watched && alarm.watch(watched),
  ]);
  using screenLock = await locks?.screen(wholeScreen ? "exclusive" : "shared", call.deadline);
  const [expectations, keeper] = await Promise.all([
    change.preliminary ? undefined : Expectations.baseline(call, window),
    watched && !keepsFocus ? FocusKeeper.start(call) : undefined,
  ]);
  const alreadyMet = await change.recheck?.();
  if (alreadyMet) return alreadyMet;
  call.deadline.throwIfExpired("preparing the change");

  const record = await permit.begin();
  const deadline = Deadline.after(Math.max(call.deadline.remainingMs, MIN_DELIVERY_MS), call.caller.signal);
  const recordFailure = (delivery: Delivery) => async (thrown: unknown): Promise<never> => {
    const error = DesktopError.from(thrown);
    const failed = error.with({ delivery: call.delivered ? delivery : error.options.delivery ?? delivery });
    await record.finish(failed);
    throw failed;
  };
  if (keepsFocus) engine.service(FocusMoves).count++;
  await deliver(call, change, alarm, deadline).catch(recordFailure("delivery_uncertain"));
  call.delivered ||= !change.preliminary;
  if (watched) {
    const opensDialog = /(…|\.\.\.)$/.test(change.element?.label ?? "");
    const delayMs = change.effect!.kind === "click" ? watched.provider.habits(watched).clickDelayMs : 0;
    const firstEventMs = opensDialog ? FIRST_DIALOG_EVENT_MS : change.verify ? 0 : FIRST_EVENT_MS;
    const { verify } = change;
    const hasHappened = verify &&
      ((limit: Deadline) => verify(limit).then(({ outcome }) => outcome === "verified", () => false));
    await settle(alarm, { delayMs, hasHappened, firstEventMs }, deadline);
  }
  const isNew = (other: WindowInfo): boolean => !before!.windows.some(({ id }) => id === other.id);
  const isOwn = (other: WindowInfo): boolean => other.pid === window!.pid || other.ownerId === window!.id;
  const restored = await keeper?.restore(isOwn);
  keeper?.linger((other) => isOwn(other) && isNew(other));

  const reading = readBack(call, change, deadline);
  await Deadline.after(VERIFY_MS).race(reading, "reading back").catch(() => {});
  // The input may have hung the app, and waiting for that must hold up no other.
  screenLock?.[Symbol.dispose]();
  const verdict = await reading;
  const outcomes = await expectations?.outcome(deadline).catch(recordFailure("delivered_unverified"));
  const result = resultOf(action, change, verdict, outcomes);
  if (restored) result.focus_restored = true;
  await record.finish(shortfall(result, verdict) ?? result);
  if (reports) Object.assign(result, await report(call, action, watched, before!, expectations ? undefined : deadline));
  if (window && !change.preliminary) await keepPicture(call, window);
  const error = shortfall(result, verdict);
  if (error) throw error;
  return result;
}

async function windowsOnly(call: Call, window: WindowInfo): Promise<Scene> {
  return { windows: await windowsAround(call, window, call.deadline), read: [] };
}

async function report(
  call: Call,
  action: string,
  window: WindowInfo,
  before: Scene,
  deadline = Deadline.after(MIN_DELIVERY_MS, call.caller.signal),
): Promise<Pick<ActionResult, "changes" | "surfaces">> {
  try {
    const after = await readScene(call, window, deadline, before);
    const surfaces = REPORTS_SURFACES.test(action) ? surfacesOf(after) : [];
    return { surfaces: surfaces.length > 0 ? surfaces : undefined, changes: describeChanges(call, before, after) };
  } catch (thrown) {
    return {
      changes: { text: `? The window could not be read afterwards (${DesktopError.from(thrown).code}); run read` },
    };
  }
}
