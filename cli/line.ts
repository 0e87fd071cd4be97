/** How this process reaches its own daemon. It is on the fast path, where Linux loads nothing more for it. */
import { connect as connectSocket } from "../core/daemon/connect.ts";

const IS_MACOS = Deno.build.os === "darwin" || Deno.env.get("AGENT_DESKTOP_BACKEND") === "macos";

/** Undefined if nobody listens, or another user does. */
export const connect: typeof connectSocket = Deno.build.os === "windows"
  ? async (address) => (await import("../platform/windows/pipe.ts")).connectPipe(address)
  : connectSocket;

async function ourRights(): Promise<string | undefined> {
  if (Deno.build.os === "windows") return (await import("../platform/windows/security.ts")).ourRights();
  return IS_MACOS ? (await import("../platform/macos/bindings/libproc.ts")).responsibleProgram() : undefined;
}

const rights = await ourRights();

/**
 * A daemon keeps the rights of whoever started it: an elevated terminal's on Windows, an app's privacy grants on macOS.
 * This variable is part of its address, so that a caller with other rights gets another daemon.
 */
export const RIGHTS_ENV: Readonly<Record<string, string>> = rights === undefined
  ? {}
  : { AGENT_DESKTOP_RIGHTS: rights };
