import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import type { Finding, Permission, Permissions, ProcessLink, System } from "../platform.ts";
import { ax } from "./bindings/accessibility.ts";
import { cf, Owner } from "./bindings/core_foundation.ts";
import { cg } from "./bindings/core_graphics.ts";
import { executablePath, processArguments, processStatus } from "./bindings/libproc.ts";
import { runTool } from "./tools.ts";
import { type Grant, GRANTS, isScreenLocked, remedy, responsibleApp } from "./trust.ts";

const SETTINGS_URL = "x-apple.systempreferences:com.apple.preference.security";
const ALL_GRANTS = Object.keys(GRANTS) as Grant[];

function permission(grant: Grant): Permission {
  return GRANTS[grant].granted() ? { state: "granted" } : { state: "denied", suggestion: remedy(grant) };
}

/** Both prompts return at once, and also put the responsible app on the settings page's list. */
function prompt(grant: Grant): void {
  using owner = new Owner();
  if (grant === "screen_recording") cg().CGRequestScreenCaptureAccess();
  else ax().AXIsProcessTrustedWithOptions(owner.dictionary(ax().kAXTrustedCheckOptionPrompt, cf().kCFBooleanTrue));
}

function missingGrants(): Grant[] {
  return ALL_GRANTS.filter((grant) => !GRANTS[grant].granted());
}

function permissions(request: boolean): Permissions {
  if (request) missingGrants().forEach(prompt);
  return {
    accessibility: permission("accessibility"),
    screen_recording: permission("screen_recording"),
    // No Apple event is sent to any app but Quit, which needs no consent.
    automation: { state: "not_required" },
  };
}

async function guide(deadline: Deadline): Promise<"started" | "not_needed"> {
  const [missing] = missingGrants();
  if (!missing) return "not_needed";
  prompt(missing);
  await runTool("open", [`${SETTINGS_URL}?${GRANTS[missing].pane}`], deadline);
  return "started";
}

function sessionFinding(): Finding {
  const [check, locked] = ["session", isScreenLocked()];
  if (locked === undefined) {
    return { check, ok: false, detail: "No graphical session", suggestion: "Log in at the Mac's own screen" };
  }
  if (!locked) return { check, ok: true, detail: "A graphical session, unlocked" };
  return {
    check,
    ok: false,
    detail: "The screen is locked, and apps hide their windows",
    suggestion: "Unlock the Mac",
  };
}

function diagnose(): Finding[] {
  try {
    const grants = ALL_GRANTS.map((grant) => {
      const { state, suggestion } = permission(grant);
      const detail = `${GRANTS[grant].title} is ${state} for "${responsibleApp()}"`;
      return { check: grant, ok: state === "granted", detail, suggestion };
    });
    const detail = cg().CGEventSetWindowLocation
      ? "Keys, clicks and the wheel can be posted to a window"
      : "Keys can be posted to a window; clicks need --borrow-focus or --headed";
    return [sessionFinding(), ...grants, { check: "background input", ok: true, detail }];
  } catch (thrown) {
    return [{ check: "frameworks", ok: false, detail: DesktopError.from(thrown).message }];
  }
}

function processChain(start: number): ProcessLink[] {
  const chain: ProcessLink[] = [];
  for (let pid = start, status; pid > 1 && (status = processStatus(pid)); pid = status.parent) {
    chain.push({ pid, executable: executablePath(pid), args: processArguments(pid) });
  }
  return chain;
}

export const system: System = {
  permissions: (request) => Promise.try(permissions, request),
  guide,
  diagnose: () => Promise.resolve(diagnose()),
  processChain,
};
