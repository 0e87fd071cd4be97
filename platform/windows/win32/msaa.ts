/** Active Accessibility, for the name and role of a custom control that UI Automation does not describe. */
import type { Role } from "../../roles.ts";
import { Com, takeVariant } from "../bindings/com.ts";
import * as win from "../bindings/constants.ts";
import { IAccessible } from "../bindings/interfaces.ts";
import { ole32, oleacc } from "../bindings/libraries.ts";
import { allocate, guid } from "../bindings/memory.ts";
import { VARIANT } from "../bindings/structs.ts";
import type { Hwnd } from "../hwnd.ts";
import { MSAA_ROLES } from "../roles.ts";

export async function describeByMsaa(hwnd: Hwnd): Promise<{ name: string; role: Role | undefined } | undefined> {
  ole32();
  const out = allocate(8);
  await oleacc().AccessibleObjectFromWindow(hwnd, win.OBJID_CLIENT >>> 0, guid(IAccessible.iid), out);
  using accessible = Com.take(IAccessible, out);
  if (!accessible) return undefined;
  const [self, role] = [VARIANT.create({ vt: win.VT_I4, lVal: win.CHILDID_SELF }), VARIANT.create()];
  // Servers leave out whichever properties they like.
  const name = await accessible.text("get_accName", self).catch(() => "");
  await accessible.call("get_accRole", self, role).catch(() => {});
  return { name, role: MSAA_ROLES.get(Number(takeVariant(role))) };
}
