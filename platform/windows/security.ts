/** Who a process runs as, and descriptors that admit this user alone. */
import type { Buffer } from "node:buffer";
import { DesktopError } from "../errors.ts";
import { wideAt } from "./bindings/com.ts";
import * as win from "./bindings/constants.ts";
import { advapi32, kernel32 } from "./bindings/libraries.ts";
import { allocate, readOut, wide } from "./bindings/memory.ts";
import { SECURITY_ATTRIBUTES, SID_AND_ATTRIBUTES } from "./bindings/structs.ts";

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
function integrityLevel(pid: number): number | undefined {
  const sid = tokenSid(pid, win.TokenIntegrityLevel);
  return sid === undefined ? undefined : Number(sid.split("-").at(-1));
}

export function ourLevel(): number {
  return integrityLevel(Deno.pid) ?? win.SECURITY_MANDATORY_MEDIUM_RID;
}

/** Session 0 is for services, and has no desktop that a person sees. */
export function ourSession(): number {
  return Number(readOut((out) => kernel32().ProcessIdToSessionId(Deno.pid, out)));
}

/** What decides which windows this process can reach. */
export function ourRights(): string {
  return `session ${ourSession()}, integrity ${ourLevel()}`;
}

/** Whether Windows keeps our messages and input from this process. */
export function isAboveUs(pid: number): boolean {
  return (integrityLevel(pid) ?? win.SECURITY_MANDATORY_HIGH_RID) > ourLevel();
}

export function elevatedError(appName: string): DesktopError {
  return new DesktopError("PERM_DENIED", `${appName} runs elevated, and Windows shields it from programs that do not`, {
    suggestion: "Start the app without administrator rights, or call from an elevated terminal",
    details: { kind: "elevated_target", retryable: false },
    delivery: "not_delivered",
  });
}

/**
 * Calls `create` with security attributes that give this user everything and inherit nothing. A folder passes that on
 * to its content. A pipe also shuts out this user's less trusted processes, which an elevated daemon would elevate.
 */
export function forUserAlone<T>(kind: "pipe" | "folder", create: (attributes: Buffer<ArrayBuffer>) => T): T {
  const [user, level] = [ourUser(), `S-1-16-${ourLevel()}`];
  const text = `O:${user}D:P${
    kind === "folder" ? `(A;OICI;FA;;;${user})` : `(A;;FA;;;${user})S:(ML;;NWNR;;;${level})`
  }`;
  const convert = advapi32().ConvertStringSecurityDescriptorToSecurityDescriptorW;
  using descriptor = owned(readOut((out) => convert(wide(text), win.SDDL_REVISION_1, out, null)), kernel32().LocalFree);
  if (!descriptor) throw new DesktopError("INTERNAL", `Could not make a security descriptor from "${text}"`);
  return create(
    SECURITY_ATTRIBUTES.create({ nLength: SECURITY_ATTRIBUTES.size, lpSecurityDescriptor: descriptor.handle }),
  );
}
