import { DesktopError } from "../errors.ts";
import * as win from "./bindings/constants.ts";
import { advapi32 } from "./bindings/libraries.ts";
import { allocate, readOut, wide } from "./bindings/memory.ts";
import { userOnlyDescriptor } from "./security.ts";

/** Opens an existing folder, with all that it holds now or later, to this user alone. */
export function makePrivate(path: string): void {
  using descriptor = userOnlyDescriptor("folder");
  const list = readOut((out) => advapi32().GetSecurityDescriptorDacl(descriptor.handle, allocate(4), out, allocate(4)));
  const parts = (win.DACL_SECURITY_INFORMATION | win.PROTECTED_DACL_SECURITY_INFORMATION) >>> 0;
  const status = advapi32().SetNamedSecurityInfoW(wide(path), win.SE_FILE_OBJECT, parts, 0n, 0n, list, 0n);
  if (status === 0) return;
  throw new DesktopError("PERM_DENIED", `Could not make "${path}" private`, {
    suggestion: "Set AGENT_DESKTOP_HOME to a folder of your own on an NTFS drive",
    details: { path },
    platformDetail: `SetNamedSecurityInfoW returned ${status}`,
  });
}
