/** Who a process runs as, and descriptors that admit this user alone. */
import { DesktopError } from "../errors.ts";
import { wideAt } from "./bindings/com.ts";
import * as win from "./bindings/constants.ts";
import { advapi32, kernel32 } from "./bindings/libraries.ts";
import { allocate, readOut, wide } from "./bindings/memory.ts";
import { SID_AND_ATTRIBUTES } from "./bindings/structs.ts";

export type Owned = Disposable & { readonly handle: bigint };

export function owned(handle: bigint, free: (handle: bigint) => unknown = kernel32().CloseHandle): Owned | undefined {
  return handle === 0n ? undefined : { handle, [Symbol.dispose]: () => void free(handle) };
}

export function openProcess(pid: number, access: number = win.PROCESS_QUERY_LIMITED_INFORMATION): Owned | undefined {
  return owned(kernel32().OpenProcess(access, 0, pid));
}

export function sidText(sid: bigint): string | undefined {
  using text = owned(readOut((out) => advapi32().ConvertSidToStringSidW(sid, out)), kernel32().LocalFree);
  return text && wideAt(text.handle);
}

export function ourUser(): string | undefined {
  return tokenSid(Deno.pid, win.TokenUser);
}

/** The SID, as text, that a process's token holds as its user or its integrity level. */
function tokenSid(pid: number, kind: number): string | undefined {
  using process = openProcess(pid);
  using token = process && owned(readOut((out) => advapi32().OpenProcessToken(process.handle, win.TOKEN_QUERY, out)));
  const info = allocate(SID_AND_ATTRIBUTES.size + win.SECURITY_MAX_SID_SIZE);
  if (!token || !advapi32().GetTokenInformation(token.handle, kind, info, info.length, allocate(4))) return undefined;
  return sidText(SID_AND_ATTRIBUTES.read(info).Sid);
}

export function isSameUser(pid: number): boolean {
  const user = tokenSid(pid, win.TokenUser);
  return user !== undefined && user === ourUser();
}

/** Undefined when the token may not be read, as with another user's process. */
export function integrityLevel(pid: number): number | undefined {
  const sid = tokenSid(pid, win.TokenIntegrityLevel);
  return sid === undefined ? undefined : Number(sid.split("-").at(-1));
}

/** Whether Windows keeps our messages and input from this process. */
export function isAboveUs(pid: number): boolean {
  const ours = integrityLevel(Deno.pid) ?? win.SECURITY_MANDATORY_MEDIUM_RID;
  return (integrityLevel(pid) ?? win.SECURITY_MANDATORY_HIGH_RID) > ours;
}

export function elevatedError(appName: string): DesktopError {
  return new DesktopError("PERM_DENIED", `${appName} runs elevated, and Windows shields it from programs that do not`, {
    suggestion:
      "Start the app without administrator rights, or run `agent-desktop daemon stop` and call again from an elevated terminal",
    details: { kind: "elevated_target", retryable: false },
    delivery: "not_delivered",
  });
}

/** A security descriptor that gives this user everything and inherits nothing. Folders pass it on to their content. */
export function userOnlyDescriptor(kind: "pipe" | "folder"): Owned {
  const entry = `A;${kind === "folder" ? "OICI" : ""};FA;;;${ourUser()}`;
  const convert = advapi32().ConvertStringSecurityDescriptorToSecurityDescriptorW;
  const address = readOut((out) => convert(wide(`D:P(${entry})`), win.SDDL_REVISION_1, out, null));
  const descriptor = owned(address, kernel32().LocalFree);
  if (!descriptor) throw new DesktopError("INTERNAL", `Could not make a security descriptor from "${entry}"`);
  return descriptor;
}
