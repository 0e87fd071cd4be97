import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import type { Finding, Permissions, System } from "../platform.ts";
import * as win from "./bindings/constants.ts";
import { ntdll, user32 } from "./bindings/libraries.ts";
import { OSVERSIONINFOW } from "./bindings/structs.ts";
import { processChain } from "./processes.ts";
import { ourLevel, ourSession, owned } from "./security.ts";

/** Windows 10 1703, the first with per-monitor DPI awareness in the form that we use. */
const OLDEST_BUILD = 15063;
const FIRST_WINDOWS_11_BUILD = 22000;
const SIGN_IN = "Run agent-desktop in a signed-in, unlocked session, and not from a service or over SSH";

function build(): number {
  return OSVERSIONINFOW.query((out) => ntdll().RtlGetVersion(out) >= 0, { dwOSVersionInfoSize: OSVERSIONINFOW.size })
    ?.dwBuildNumber ?? 0;
}

export function isWindows11(): boolean {
  return build() >= FIRST_WINDOWS_11_BUILD;
}

function isInteractive(): boolean {
  return ourSession() !== 0;
}

function isUnlocked(): boolean {
  using desktop = owned(user32().OpenInputDesktop(0, 0, win.DESKTOP_READOBJECTS), user32().CloseDesktop);
  return desktop !== undefined;
}

function finding(check: string, ok: boolean, detail: string, suggestion: string): Finding {
  return { check, ok, detail, suggestion: ok ? undefined : suggestion };
}

export class WindowsSystem implements System {
  readonly processChain = processChain;

  constructor(private readonly connect: () => Promise<unknown>) {}

  permissions(): Promise<Permissions> {
    return Promise.resolve({
      accessibility: isInteractive() ? { state: "granted" } : { state: "denied", suggestion: SIGN_IN },
      screen_recording: { state: "not_required" },
      automation: { state: "not_required" },
    });
  }

  async diagnose(deadline: Deadline): Promise<Finding[]> {
    const failure = await deadline.race(this.connect(), "starting UI Automation").then(
      () => undefined,
      DesktopError.from,
    );
    const elevated = ourLevel() >= win.SECURITY_MANDATORY_HIGH_RID;
    const usable = isInteractive() && isUnlocked();
    return [
      finding("windows", build() >= OLDEST_BUILD, `build ${build()}`, "Update to Windows 10 version 1703 or later"),
      finding("session", usable, usable ? "interactive and unlocked" : "locked, or without a desktop", SIGN_IN),
      finding(
        "accessibility",
        !failure,
        failure?.options.platformDetail ?? failure?.message ?? "UI Automation is available",
        "Repair Windows with `sfc /scannow`",
      ),
      {
        check: "elevation",
        ok: true,
        detail: elevated
          ? "elevated: every app is in reach"
          : "not elevated: apps run as administrator are out of reach",
      },
    ];
  }
}
