import { existsSync } from "node:fs";
import type { Deadline } from "../../deadline.ts";
import { ignoring } from "../../errors.ts";
import type { Host } from "../../platform.ts";
import { ownerOf } from "../dbus_names.ts";
import type { Camera } from "./camera.ts";
import { KEYSTATE, kwinCapsLocked, mutterCapsLocked } from "./caps_lock.ts";
import type { Selection } from "./clipboard.ts";
import type { Compositor } from "./compositor.ts";
import { DATA_CONTROL_MANAGERS, dataControl } from "./data_control.ts";
import type { Devices } from "./devices.ts";
import { FakeInput } from "./fake_input.ts";
import { FOREIGN_TOPLEVEL_MANAGER, foreignToplevels } from "./foreign_toplevel.ts";
import { KWIN, kwinWindows } from "./kwin.ts";
import { KWIN_SCREENSHOT, kwinCamera } from "./kwin_camera.ts";
import { mutterRemoteDesktop, REMOTE_DESKTOP, SCREEN_CAST } from "./mutter.ts";
import { mutterCamera } from "./mutter_camera.ts";
import { MutterClipboard } from "./mutter_clipboard.ts";
import { portalVersion } from "./portal.ts";
import { portalCamera } from "./portal_camera.ts";
import { PortalRemoteDesktop } from "./portal_remote.ts";
import { remoteDevices } from "./remote_devices.ts";
import { screencopy, SCREENCOPY_MANAGER } from "./screencopy.ts";
import { swayWindows } from "./sway.ts";
import type { ToplevelSource } from "./toplevels.ts";
import { VirtualDevices } from "./virtual_devices.ts";

type Choice<T> = ((deadline: Deadline) => Promise<T | undefined>) & { made?: T };

/** Keeps the first route that is found. While there is none it looks again, since a service may start late. */
function choice<T>(look: (deadline: Deadline) => Promise<T | undefined>): Choice<T> {
  let looking: Promise<T | undefined> | undefined;
  const choose: Choice<T> = async (deadline) =>
    choose.made ??= await (looking ??= look(deadline).finally(() => looking = undefined));
  return choose;
}

const withoutBus = ignoring("PLATFORM_NOT_SUPPORTED");

/** The route to each ability, chosen by what the compositor offers and never by its name. */
export class Offers {
  /** The person wants to be asked, even where the compositor would not ask. */
  private readonly portalOnly = Deno.env.get("AGENT_DESKTOP_WAYLAND") === "portal";

  constructor(readonly compositor: Compositor, private readonly host: Host) {}

  readonly devices: Choice<Devices> = choice(async (deadline) => {
    const { compositor } = this;
    if (!this.portalOnly) {
      if (compositor.client.offers(...VirtualDevices.GLOBALS)) return new VirtualDevices(compositor);
      if (compositor.client.offers(FakeInput.GLOBAL)) return new FakeInput(compositor);
      if (await this.running(REMOTE_DESKTOP, deadline)) {
        return remoteDevices(compositor, mutterRemoteDesktop(compositor));
      }
    }
    const version = await portalVersion("RemoteDesktop", deadline).catch(withoutBus);
    return version ? remoteDevices(compositor, new PortalRemoteDesktop(compositor, this.host)) : undefined;
  });

  readonly camera: Choice<Camera> = choice(async (deadline) => {
    const { compositor } = this;
    if (!this.portalOnly) {
      if (compositor.client.offers(SCREENCOPY_MANAGER)) return screencopy(compositor);
      if (await this.running(SCREEN_CAST, deadline)) return mutterCamera(compositor);
      const kwin = await this.running(KWIN_SCREENSHOT, deadline) && await kwinCamera(compositor, deadline);
      if (kwin) return kwin;
    }
    return await portalVersion("Screenshot", deadline).catch(withoutBus) ? portalCamera(compositor) : undefined;
  });

  readonly selection: Choice<Selection> = choice(async (deadline) => {
    const manager = DATA_CONTROL_MANAGERS.find((name) => this.compositor.client.offers(name));
    if (manager) return dataControl(this.compositor, manager, this.host);
    return await this.running(REMOTE_DESKTOP, deadline) ? new MutterClipboard(this.host) : undefined;
  });

  readonly windows: Choice<ToplevelSource> = choice(async (deadline) => {
    const sway = Deno.env.get("SWAYSOCK");
    if (sway && existsSync(sway)) return swayWindows(sway);
    if (this.compositor.client.offers(FOREIGN_TOPLEVEL_MANAGER)) return foreignToplevels(this.compositor);
    const kwin = await this.running(KWIN, deadline);
    return kwin ? kwinWindows(kwin) : undefined;
  });

  /** False where the compositor does not tell. */
  async capsLocked(deadline: Deadline): Promise<boolean> {
    if (this.compositor.client.offers(KEYSTATE)) return await kwinCapsLocked(this.compositor, deadline);
    return await this.running(REMOTE_DESKTOP, deadline) ? await mutterCapsLocked(deadline) : false;
  }

  /** Whether apps take ctrl+shift+u and a number as a character: GTK's own input method does, and IBus. */
  async hasUnicodeEntry(deadline: Deadline): Promise<boolean> {
    return Boolean(
      await this.running(REMOTE_DESKTOP, deadline) ?? await this.running("org.freedesktop.IBus", deadline),
    );
  }

  close(): void {
    this.devices.made?.close?.();
    this.selection.made?.close?.();
    this.compositor.client.close();
  }

  private running(name: string, deadline: Deadline): Promise<string | undefined> {
    return ownerOf(name, deadline).catch(withoutBus);
  }
}
