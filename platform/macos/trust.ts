import { basename } from "node:path";
import { DesktopError } from "../errors.ts";
import { ax } from "./bindings/accessibility.ts";
import { decode, Owner } from "./bindings/core_foundation.ts";
import { cg } from "./bindings/core_graphics.ts";
import { responsibleProgram } from "./bindings/libproc.ts";

/** The app that macOS charges this process's requests to, and so the one that the person must tick. */
export function responsibleApp(): string {
  const path = responsibleProgram();
  return /([^/]+)\.app\//.exec(path)?.[1] ?? basename(path);
}

export const GRANTS = {
  accessibility: {
    title: "Accessibility",
    pane: "Privacy_Accessibility",
    granted: (): boolean => ax().AXIsProcessTrusted() !== 0,
  },
  screen_recording: {
    title: "Screen Recording",
    pane: "Privacy_ScreenCapture",
    granted: (): boolean => cg().CGPreflightScreenCaptureAccess(),
  },
} as const;

export type Grant = keyof typeof GRANTS;

/** A process can keep a refusal that it has once been given, hence the restart. */
export function remedy(grant: Grant): string {
  return `Ask the person to turn on "${responsibleApp()}" in System Settings > Privacy & Security > ${
    GRANTS[grant].title
  } (agent-desktop permissions --guide opens that page), then run: agent-desktop daemon stop`;
}

export function denied(grant: Grant): DesktopError {
  const app = responsibleApp();
  return new DesktopError("PERM_DENIED", `"${app}" lacks the ${GRANTS[grant].title} permission`, {
    suggestion: remedy(grant),
    details: { kind: grant, responsible_app: app },
    delivery: "not_delivered",
  });
}

/** Undefined outside a graphical session. */
export function isScreenLocked(): boolean | undefined {
  using owner = new Owner();
  const session = decode(owner.own(cg().CGSessionCopyCurrentDictionary())) as Record<string, unknown> | undefined;
  return session && Boolean(session.CGSSessionScreenIsLocked);
}

/** Why macOS answers with the app itself where a window should be. macOS 26 is reported to do so without Screen Recording. */
export function windowsWithheld(): DesktopError {
  if (!isScreenLocked() && !GRANTS.screen_recording.granted()) return denied("screen_recording");
  return new DesktopError("PERM_DENIED", "macOS withholds the content of windows while the screen is locked", {
    suggestion: "Ask the person to unlock the Mac",
    details: { kind: "screen_locked" },
  });
}

/** Without its grant, macOS drops events and blanks pictures and reports nothing, so this comes first. */
export function requireGrant(grant: Grant): void {
  if (!GRANTS[grant].granted()) throw denied(grant);
}
