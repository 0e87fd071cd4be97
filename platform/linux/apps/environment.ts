/** The environment of an app that we start. */
import { desktopEnv, type DesktopRecord } from "../../desktops.ts";
import { DesktopError } from "../../errors.ts";
import { MEMBER_VARIABLE } from "../desktop/members.ts";
import { DesktopFolder } from "../desktop/records.ts";
import type { Environment } from "../programs.ts";
import { accessibilityVariables, OPT_OUT_VARIABLES } from "./toolkits.ts";

const ADDRESS_VARIABLES = ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"];

/** The private desktop that this process drives, if it drives one. */
export function currentDesktop(): DesktopRecord | undefined {
  const { AGENT_DESKTOP_DESKTOP: name, AGENT_DESKTOP_HOME: stateRoot } = Deno.env.toObject();
  return name && stateRoot ? new DesktopFolder(stateRoot, name).read() : undefined;
}

function pointedHere(base: Environment, desktop: DesktopRecord | undefined): Record<string, string> {
  if (desktop && base[MEMBER_VARIABLE] !== desktop.env[MEMBER_VARIABLE]) return desktopEnv(base, desktop);
  const addresses = Object.entries(Deno.env.toObject()).filter(([name]) => ADDRESS_VARIABLES.includes(name));
  return { ...base, ...Object.fromEntries(addresses) };
}

export function appEnvironment(base: Environment): Record<string, string> {
  const desktop = currentDesktop();
  const env = pointedHere(base, desktop);
  if (!env.DISPLAY && !env.WAYLAND_DISPLAY) {
    throw new DesktopError("PLATFORM_NOT_SUPPORTED", "There is no display to start an app on", {
      suggestion: "agent-desktop desktop start work, then add --desktop work to each command",
      details: { kind: "no_display" },
    });
  }
  for (const name of [...OPT_OUT_VARIABLES, "DESKTOP_STARTUP_ID", "XDG_ACTIVATION_TOKEN"]) delete env[name];
  // Java takes the home folder from the account, whatever HOME says.
  if (desktop?.shareHome === false) {
    env.JAVA_TOOL_OPTIONS = `-Duser.home="${desktop.env.HOME}" ${env.JAVA_TOOL_OPTIONS ?? ""}`.trim();
  }
  return { ...env, ...accessibilityVariables(env) };
}
