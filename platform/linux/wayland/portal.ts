import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import { type Connection, isDBusError, type Properties, sessionBus, type Target, Variant } from "../dbus/mod.ts";
import { isReachable } from "../dbus_names.ts";

const PORTAL = { destination: "org.freedesktop.portal.Desktop", path: "/org/freedesktop/portal/desktop" };

/** How long the person has to answer the portal's dialog. */
export const CONSENT_MS = 300_000;

export function portal(name: string): Target {
  return { ...PORTAL, interface: `org.freedesktop.portal.${name}` };
}

export function newToken(): Variant<string> {
  return new Variant("s", `agent_desktop_${crypto.randomUUID().replaceAll("-", "")}`);
}

/** Undefined when this desktop lacks that portal. */
export async function portalVersion(name: string, deadline: Deadline): Promise<number | undefined> {
  if (!await isReachable(PORTAL.destination, deadline)) return undefined;
  return (await sessionBus.get(deadline)).getProperty<number>(portal(name), "version", deadline).catch((error) => {
    if (isDBusError(error)) return undefined;
    throw error;
  });
}

export function consentPending(what: string): DesktopError {
  return new DesktopError("PERM_DENIED", `The desktop is asking the person to allow ${what}`, {
    suggestion: "Ask them to answer the dialog on their screen, then run the command again",
    details: { kind: "consent_pending" },
    delivery: "not_delivered",
  });
}

/** Calls a portal method whose last argument is its options, and waits for the Response signal that answers it. */
export async function request(
  bus: Connection,
  call: { portal: string; member: string; signature: string; args: unknown[]; options: Record<string, Variant> },
  deadline: Deadline,
): Promise<Properties> {
  const token = newToken();
  const path = `${PORTAL.path}/request/${bus.uniqueName.slice(1).replaceAll(".", "_")}/${token.value}`;
  let answer!: (signal: { args: [number, Properties] }) => void;
  const answered = new Promise<{ args: [number, Properties] }>((resolve) => answer = resolve);
  using _response = await bus.subscribe({ sender: PORTAL.destination, path, member: "Response" }, answer, deadline);
  const args = [...call.args, { ...call.options, handle_token: token }];
  await bus.call({ ...portal(call.portal), member: call.member, signature: `${call.signature}a{sv}`, args }, deadline);
  const { args: [response, results] } = await deadline.race(answered, "waiting for the portal").catch((error) => {
    bus.notify({ ...portal("Request"), path, member: "Close" });
    throw error;
  });
  if (response === 0) return results;
  throw new DesktopError("PERM_DENIED", `The ${call.portal} portal refused, or the person did`, {
    suggestion:
      "Use accessibility actions, which need no consent, or a private desktop: agent-desktop desktop start work",
    details: { kind: "consent_refused", retryable: false },
    delivery: "not_delivered",
  });
}
