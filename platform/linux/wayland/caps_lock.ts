/** Wayland tells the keyboard's state only to the focused app, so each compositor has a way of its own. */
import type { Deadline } from "../../deadline.ts";
import { ORG_KDE_KWIN_KEYSTATE } from "./bindings/protocols.ts";
import type { Compositor } from "./compositor.ts";
import { MutterSession, REMOTE_DESKTOP } from "./mutter.ts";

export const KEYSTATE = "org_kde_kwin_keystate";

export async function kwinCapsLocked({ client }: Compositor, deadline: Deadline): Promise<boolean> {
  let locked = false;
  client.bind(KEYSTATE).on({
    stateChanged(key: number, state: number): void {
      if (key === ORG_KDE_KWIN_KEYSTATE.capslock) locked = state === ORG_KDE_KWIN_KEYSTATE.locked;
    },
  }).send("fetchStates");
  await client.roundtrip(deadline);
  return locked;
}

export async function mutterCapsLocked(deadline: Deadline): Promise<boolean> {
  using session = await MutterSession.create(REMOTE_DESKTOP, undefined, deadline);
  return await session.property("CapsLockState", deadline);
}
