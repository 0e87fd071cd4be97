import { setTimeout as sleep } from "node:timers/promises";
import { DesktopError, elementGone, type ErrorCode } from "../../errors.ts";
import { ComError } from "../bindings/com.ts";
import * as win from "../bindings/constants.ts";

function fromWin32(code: number): number {
  return (0x80000000 | win.FACILITY_WIN32 << 16 | code) >>> 0;
}

/** UI Automation's word for it, and COM's words for a process that has ended. */
const GONE = new Set([
  win.UIA_E_ELEMENTNOTAVAILABLE,
  win.RPC_E_DISCONNECTED,
  win.RPC_E_SERVER_DIED,
  win.RPC_E_SERVER_DIED_DNE,
  win.CO_E_OBJNOTCONNECTED,
  fromWin32(win.RPC_S_SERVER_UNAVAILABLE),
  fromWin32(win.RPC_S_CALL_FAILED),
  fromWin32(win.ERROR_INVALID_WINDOW_HANDLE),
]);

/** COM turns a call away while the app is inside a message handler, and Qt reports a failed event as "gone". */
const PASSING = new Set([
  win.RPC_E_CALL_REJECTED,
  win.RPC_E_SERVERCALL_RETRYLATER,
  win.RPC_E_CANTCALLOUT_ININPUTSYNCCALL,
  win.UIA_E_ELEMENTNOTAVAILABLE,
]);
const RETRY_PAUSES_MS = [5, 25];

const UNSUPPORTED = new Set([win.E_NOTIMPL, win.E_NOINTERFACE, win.UIA_E_NOTSUPPORTED]);

/** `refused` means that the provider did nothing. */
const MEANINGS = new Map<number, [code: ErrorCode, message: string, refused?: true]>([
  [win.UIA_E_TIMEOUT, ["APP_UNRESPONSIVE", "The app did not answer UI Automation in time"]],
  [win.E_ACCESSDENIED, ["PERM_DENIED", "Windows denied access to the element", true]],
  [win.UIA_E_ELEMENTNOTENABLED, ["ACTION_FAILED", "The element is disabled", true]],
  [win.E_INVALIDARG, ["ACTION_FAILED", "The app rejected the value"]],
]);

export function isGone(thrown: unknown): boolean {
  return thrown instanceof ComError && GONE.has(thrown.hresult);
}

export function isUnsupported(thrown: unknown): boolean {
  return thrown instanceof ComError && UNSUPPORTED.has(thrown.hresult);
}

/** For a call that changes nothing: repeats it after a failure that can pass by itself. */
export async function patiently<T>(query: () => Promise<T>): Promise<T> {
  for (const pause of RETRY_PAUSES_MS) {
    try {
      return await query();
    } catch (thrown) {
      if (!(thrown instanceof ComError && PASSING.has(thrown.hresult))) throw thrown;
    }
    await sleep(pause);
  }
  return await query();
}

/** For `.catch()`: throws a COM failure on as one of the contract's errors. */
export function translate(thrown: unknown): never {
  if (!(thrown instanceof ComError)) throw thrown;
  if (isGone(thrown)) throw elementGone("the app removed it", thrown.message);
  const [code, message, refused] = isUnsupported(thrown)
    ? ["ACTION_NOT_SUPPORTED", "The element does not support that", true] as const
    : MEANINGS.get(thrown.hresult) ?? ["ACTION_FAILED", "The app refused a UI Automation call"];
  throw new DesktopError(code, message, { platformDetail: thrown.message, delivery: refused && "not_delivered" });
}
