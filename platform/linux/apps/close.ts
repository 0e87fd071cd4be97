/** Ending an app. */
import { basename } from "node:path";
import type { AppInfo } from "../../apps.ts";
import type { Deadline } from "../../deadline.ts";
import { DesktopError, ignoring, invalidArgs } from "../../errors.ts";
import type { Plan } from "../../plan.ts";
import type { Windows } from "../../windows.ts";
import { executableOf, processState, readProcess, signalProcess } from "../process.ts";

/** Display servers, window managers, shells, buses and screen lockers: the session ends or opens up without them. */
// deno-fmt-ignore
const PROTECTED = new Set([
  "systemd", "Xorg", "Xvfb", "Xwayland", "Xvnc", "dbus-daemon", "dbus-broker", "at-spi-bus-launcher", "at-spi2-registryd",
  "gnome-shell", "gnome-session-binary", "mutter", "metacity", "plasmashell", "ksmserver", "kwin_x11", "kwin_wayland",
  "xfce4-session", "xfce4-panel", "xfdesktop", "xfwm4", "cinnamon", "cinnamon-session", "mate-session", "mate-panel",
  "marco", "lxsession", "lxqt-session", "lxqt-panel", "budgie-wm", "budgie-panel", "cosmic-comp", "openbox", "i3",
  "icewm", "fluxbox", "sway", "Hyprland", "labwc", "niri", "weston", "wayfire", "kscreenlocker_greet", "xscreensaver",
  "xfce4-screensaver", "mate-screensaver", "light-locker", "swaylock", "i3lock", "orca",
]);

function isProtected(pid: number): boolean {
  const names = [basename(executableOf(pid) ?? ""), readProcess(pid)?.name ?? ""];
  return pid <= 1 || pid === Deno.pid || names.some((name) => PROTECTED.has(name));
}

function signalPlan(app: AppInfo, signal: Deno.Signal): Plan {
  return {
    label: signal,
    deliver: () => Promise.resolve(signalProcess({ pid: app.pid, instance: app.processInstance }, signal)),
  };
}

export async function planClose(windows: Windows, app: AppInfo, force: boolean, deadline: Deadline): Promise<Plan> {
  if (isProtected(app.pid)) {
    throw invalidArgs(`The desktop needs ${JSON.stringify(app.name)}, so it is never closed`, {
      details: { kind: "protected_process" },
    });
  }
  if (force) return signalPlan(app, "SIGKILL");
  if (processState(app.pid, app.processInstance) === "stopped") {
    throw new DesktopError(
      "APP_UNRESPONSIVE",
      `${JSON.stringify(app.name)} is suspended, and cannot be asked to quit`,
      {
        suggestion: "Add --force to kill it, losing unsaved work",
      },
    );
  }

  // Closing its windows lets an app ask about unsaved work. SIGTERM would not.
  const open = (await windows.list({ pids: [app.pid] }, deadline))
    .filter(({ pid, kind }) => pid === app.pid && (kind === "window" || kind === "dialog"));
  if (open.length === 0) return signalPlan(app, "SIGTERM");
  const main = open.filter(({ ownerId }) => !open.some(({ id }) => id === ownerId));
  const plans = await Promise.all(main.map((window) => windows.plan(window, { kind: "close" }, deadline)));
  return {
    label: plans[0]!.label,
    takesFocus: plans.some(({ takesFocus }) => takesFocus),
    async deliver(deadline): Promise<void> {
      for (const plan of plans) await plan.deliver(deadline).catch(ignoring("WINDOW_NOT_FOUND"));
    },
  };
}
