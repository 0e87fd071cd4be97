// Qt lists no popup among an app's windows, so a menu with no parent is met only in the event that says it is showing.
import type { Deadline } from "../../deadline.ts";
import type { Message } from "../dbus/mod.ts";
import { Accessible, refused } from "./accessible.ts";
import type { App } from "./app.ts";
import { hasState, type Reference, ROLE, ROOT_PATH, STATE } from "./bindings/constants.ts";

const MAX_REMEMBERED = 16;

export function noteShown(app: App, { member, path, args: [state, on] }: Message): void {
  if (!app.quirks.orphanMenus || member !== "StateChanged" || state !== "showing" || !on || !path) return;
  app.lastShown = [...app.lastShown.filter((other) => other !== path), path].slice(-MAX_REMEMBERED);
}

export async function orphanMenus(app: App, deadline: Deadline): Promise<Accessible[]> {
  const menus = await Promise.all(app.lastShown.map(async (path) => {
    const object = new Accessible(app, path);
    if (await object.role(deadline).catch(refused) === ROLE.POPUP_MENU) {
      const [parent, states = []] = await Promise.all([
        object.property<Reference>("Accessible.Parent", deadline).catch(refused),
        object.states(deadline).catch(refused),
      ]);
      if (parent?.[1] === ROOT_PATH && hasState(states, STATE.SHOWING)) return [object];
    }
    app.lastShown = app.lastShown.filter((other) => other !== path);
    return [];
  }));
  return menus.flat();
}
