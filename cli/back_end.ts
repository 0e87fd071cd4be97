/** The one place that picks a back end. */
import type { Listener } from "../core/daemon/server.ts";
import type { PrivateDesktops } from "../platform/desktops.ts";
import { ifPresent } from "../platform/files.ts";
import type { Host, Platform } from "../platform/platform.ts";

/** The variable lets a back end be tested on another system, against stand-in libraries. */
const SYSTEM = Deno.env.get("AGENT_DESKTOP_BACKEND") ?? (Deno.build.os === "darwin" ? "macos" : Deno.build.os);

export async function loadBackEnd(host: Host): Promise<Platform> {
  if (SYSTEM === "windows") return (await import("../platform/windows/mod.ts")).createPlatform(host);
  if (SYSTEM === "macos") return (await import("../platform/macos/mod.ts")).createPlatform(host);
  return (await import("../platform/linux/mod.ts")).createPlatform(host);
}

export async function loadDesktops(stateRoot: string): Promise<PrivateDesktops | undefined> {
  return SYSTEM === "linux" ? (await import("../platform/linux/desktop/mod.ts")).createDesktops(stateRoot) : undefined;
}

/** Windows ignores file modes, so a folder there needs an access list. */
export async function loadFolderRestriction(): Promise<((path: string) => void) | undefined> {
  return Deno.build.os === "windows" ? (await import("../platform/windows/private_folder.ts")).makePrivate : undefined;
}

export async function listen(address: string): Promise<Listener> {
  if (Deno.build.os === "windows") return (await import("../platform/windows/pipe.ts")).listenPipe(address);
  ifPresent(() => Deno.removeSync(address));
  return (await import("../platform/shared/unix_listener.ts")).listenUnix(address);
}
