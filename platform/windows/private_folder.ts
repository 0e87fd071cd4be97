import { DesktopError } from "../errors.ts";
import * as win from "./bindings/constants.ts";
import { advapi32, kernel32 } from "./bindings/libraries.ts";
import { allocate, memoryAt, readOut, wide } from "./bindings/memory.ts";
import { ACCESS_ALLOWED_ACE } from "./bindings/structs.ts";
import { ourUser, owned, sidText, userOnlyDescriptor } from "./security.ts";

/** SYSTEM and Administrators, who can read anything anyway; and the creator and the owner of what is inside. */
const TRUSTED = ["S-1-5-18", "S-1-5-32-544", "S-1-3-0", "S-1-3-4"];

/** Whether the folder's access list admits no other user. */
export function isPrivate(path: string): boolean {
  const found = allocate(8);
  const query = (out: Uint8Array<ArrayBuffer>): number =>
    advapi32().GetNamedSecurityInfoW(
      wide(path),
      win.SE_FILE_OBJECT,
      win.DACL_SECURITY_INFORMATION,
      null,
      null,
      found,
      null,
      out,
    );
  using descriptor = owned(readOut(query), kernel32().LocalFree);
  const list = found.readBigUInt64LE();
  // With no list at all, everyone is admitted.
  if (!descriptor || list === 0n) return false;
  const trusted = [...TRUSTED, ourUser()];
  for (let index = 0; advapi32().GetAce(list, index, found); index++) {
    const entry = found.readBigUInt64LE();
    const allows = ACCESS_ALLOWED_ACE.read(memoryAt(entry, ACCESS_ALLOWED_ACE.size))["Header.AceType"] ===
      win.ACCESS_ALLOWED_ACE_TYPE;
    if (allows && !trusted.includes(sidText(entry + BigInt(ACCESS_ALLOWED_ACE.fields.SidStart[0])))) return false;
  }
  return true;
}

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
