import { win32 } from "node:path";
import { DesktopError } from "../errors.ts";
import * as win from "./bindings/constants.ts";
import { advapi32, kernel32 } from "./bindings/libraries.ts";
import { allocate, memoryAt, readOut, wide } from "./bindings/memory.ts";
import { ACCESS_ALLOWED_ACE } from "./bindings/structs.ts";
import { forUserAlone, ourUser, owned, sidText } from "./security.ts";

/** SYSTEM and Administrators, who can read anything anyway; and the creator and the owner of what is inside. */
const TRUSTED = ["S-1-5-18", "S-1-5-32-544", "S-1-3-0", "S-1-3-4"];

/** Whether no other user is on the folder's access list, or owns it and so can change that list. */
export function isPrivate(path: string): boolean {
  const [owner, found] = [allocate(8), allocate(8)];
  const parts = win.OWNER_SECURITY_INFORMATION | win.DACL_SECURITY_INFORMATION;
  const query = (out: Uint8Array<ArrayBuffer>): number =>
    advapi32().GetNamedSecurityInfoW(wide(path), win.SE_FILE_OBJECT, parts, owner, null, found, null, out);
  using descriptor = owned(readOut(query), kernel32().LocalFree);
  const list = found.readBigUInt64LE();
  const trusted = [...TRUSTED, ourUser()];
  // With no list at all, everyone is admitted.
  if (!descriptor || list === 0n || !trusted.includes(sidText(owner.readBigUInt64LE()))) return false;
  for (let index = 0; advapi32().GetAce(list, index, found); index++) {
    const entry = found.readBigUInt64LE();
    const allows = ACCESS_ALLOWED_ACE.read(memoryAt(entry, ACCESS_ALLOWED_ACE.size))["Header.AceType"] ===
      win.ACCESS_ALLOWED_ACE_TYPE;
    if (allows && !trusted.includes(sidText(entry + BigInt(ACCESS_ALLOWED_ACE.fields.SidStart[0])))) return false;
  }
  return true;
}

/** Makes the folder, for this user alone, if it is missing. One that is open to others is refused, and left as it is. */
export function makePrivate(path: string): void {
  if (isPrivate(path)) return;
  const folder = win32.resolve(path);
  Deno.mkdirSync(win32.dirname(folder), { recursive: true });
  forUserAlone("folder", (security) => kernel32().CreateDirectoryW(wide(folder), security));
  if (isPrivate(path)) return;
  throw new DesktopError("PERM_DENIED", `${folder} is open to other users, or cannot be made`, {
    suggestion:
      "Set AGENT_DESKTOP_HOME to a new folder on an NTFS drive, or remove the other users from its Security tab",
    details: { path },
  });
}
