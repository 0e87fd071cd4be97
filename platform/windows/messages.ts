/** Talking to another process's window without ever being held up by it. */
import type { Buffer } from "node:buffer";
import type { Deadline } from "../deadline.ts";
import { DesktopError, elementGone } from "../errors.ts";
import * as win from "./bindings/constants.ts";
import { kernel32, user32 } from "./bindings/libraries.ts";
import { addressOf, allocate, fromWide } from "./bindings/memory.ts";
import { type Hwnd, pidOf, threadOf } from "./hwnd.ts";
import { processInfo } from "./processes.ts";
import { elevatedError, isAboveUs } from "./security.ts";

type Parameter = number | bigint | Buffer<ArrayBuffer>;

const PING_MS = 250;
/** Time that is kept back to say that an app is unresponsive, before the caller's own deadline says less. */
const VERDICT_MS = 30;

function word(parameter: Parameter): bigint {
  return typeof parameter === "object" ? addressOf(parameter) : BigInt.asUintN(64, BigInt(parameter));
}

export function unresponsive(hwnd: Hwnd): DesktopError {
  return new DesktopError("APP_UNRESPONSIVE", `${processInfo(pidOf(hwnd)).name} is not responding`, {
    suggestion: "agent-desktop wait 1000",
    details: { kind: "app_hung", pid: pidOf(hwnd) },
  });
}

function whyUnanswered(hwnd: Hwnd): DesktopError {
  if (!user32().IsWindow(hwnd)) return elementGone("its window was destroyed");
  return isAboveUs(pidOf(hwnd)) ? elevatedError(processInfo(pidOf(hwnd)).name) : unresponsive(hwnd);
}

/** A silence shorter than a ping says nothing about a live app: the call only ran out of time. */
async function afterSilence(hwnd: Hwnd, askedAt: number, deadline: Deadline): Promise<DesktopError> {
  const hardlyAsked = performance.now() - askedAt < PING_MS && deadline.remainingMs < PING_MS;
  if (!hardlyAsked || !user32().IsWindow(hwnd) || user32().IsHungAppWindow(hwnd)) return whyUnanswered(hwnd);
  await deadline.sleep(PING_MS);
  return deadline.error("waiting for the app");
}

/** Buffers that a message in flight points at. */
const inFlight = new Set<Parameter[]>();

async function trySend(
  hwnd: Hwnd,
  message: number,
  parameters: [Parameter, Parameter],
  ms: number,
): Promise<number | undefined> {
  const result = allocate(8);
  const [first, second] = [word(parameters[0]), word(parameters[1])];
  const flags = win.SMTO_ABORTIFHUNG | win.SMTO_ERRORONEXIT;
  inFlight.add(parameters);
  // A limit of 0 means none.
  const answered = await user32().SendMessageTimeoutW(
    hwnd,
    message,
    first,
    second,
    flags,
    Math.max(1, Math.floor(ms)),
    result,
  );
  inFlight.delete(parameters);
  return answered ? result.readInt32LE() : undefined;
}

/** Windows copies a buffer to the app and back only for the system's own messages, those below WM_USER. */
export async function send(
  hwnd: Hwnd,
  message: number,
  wParam: Parameter,
  lParam: Parameter,
  deadline: Deadline,
): Promise<number> {
  deadline.throwIfExpired("waiting for the app");
  const askedAt = performance.now();
  const result = await trySend(hwnd, message, [wParam, lParam], deadline.remainingMs);
  if (result === undefined) throw await afterSilence(hwnd, askedAt, deadline);
  return result;
}

export function post(hwnd: Hwnd, message: number, wParam: number | bigint, lParam: number | bigint): void {
  if (!user32().PostMessageW(hwnd, message, word(wParam), word(lParam))) throw whyUnanswered(hwnd);
}

/** A control's text, up to `limit` UTF-16 units. */
export async function textOf(hwnd: Hwnd, limit: number, deadline: Deadline): Promise<string> {
  const buffer = allocate(limit * 2 + 2);
  await send(hwnd, win.WM_GETTEXT, limit + 1, buffer, deadline);
  return fromWide(buffer);
}

const pings = new Map<Hwnd, Promise<boolean>>();

/** Callers share one ping, so that a frozen app holds one pool thread at most, and not for long. */
function ping(hwnd: Hwnd): Promise<boolean> {
  if (!pings.has(hwnd)) {
    const answer = trySend(hwnd, win.WM_NULL, [0, 0], PING_MS).then((result) => result !== undefined);
    pings.set(hwnd, answer.finally(() => pings.delete(hwnd)));
  }
  return pings.get(hwnd)!;
}

/** Waits for a busy app. Throws for one that is hung, gone, or still busy at the deadline. */
export async function requireAnswer(hwnd: Hwnd, deadline: Deadline): Promise<void> {
  deadline.throwIfExpired("waiting for the app");
  const askedAt = performance.now();
  const patience = deadline.within(Math.max(deadline.remainingMs - VERDICT_MS, deadline.remainingMs / 2));
  while (!await patience.race(ping(hwnd), "waiting for the app").catch(() => false)) {
    if (deadline.signal?.aborted) throw deadline.error("waiting for the app");
    if (patience.expired || !user32().IsWindow(hwnd) || user32().IsHungAppWindow(hwnd)) {
      throw await afterSilence(hwnd, askedAt, deadline);
    }
    await patience.sleep(10);
  }
}

/**
 * Gives the app time to take what was posted. Sent messages overtake posted ones, so a single answer proves nothing;
 * a few in a row, with pauses, mean that its loop has gone round.
 */
export async function drain(hwnd: Hwnd, deadline: Deadline): Promise<void> {
  for (let round = 0; round < 3; round++) {
    await deadline.sleep(2);
    if (!await requireAnswer(hwnd, deadline).then(() => true, () => false)) return;
  }
}

/** Until disposed, our main thread shares the keyboard state and the focus of this window's thread. */
export function attachInput(hwnd: Hwnd): Disposable {
  const [ours, theirs] = [kernel32().GetCurrentThreadId(), threadOf(hwnd)];
  if (!user32().AttachThreadInput(ours, theirs, 1)) {
    throw new DesktopError("ACTION_FAILED", "Windows refused to share the app's input state", {
      delivery: "not_delivered",
    });
  }
  return { [Symbol.dispose]: () => void user32().AttachThreadInput(ours, theirs, 0) };
}
