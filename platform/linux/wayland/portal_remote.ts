import { join } from "node:path";
import { Deadline } from "../../deadline.ts";
import { hasCode } from "../../errors.ts";
import { readJson, replaceFile } from "../../files.ts";
import { type Rect, screenRect } from "../../geometry.ts";
import type { Host } from "../../platform.ts";
import { type Properties, sessionBus, Variant } from "../dbus/mod.ts";
import { type Compositor, extentOf } from "./compositor.ts";
import { CONSENT_MS, consentPending, newToken, portal, request } from "./portal.ts";
import type { RemoteService, RemoteSession, RemoteStream } from "./remote_devices.ts";

const KEYBOARD_AND_POINTER = 3;
const SOURCE_MONITOR = 1;
const PERSIST_UNTIL_REVOKED = 2;
/** A restored session starts at once. One that takes longer than this is showing the dialog again. */
const RESTORE_MS = 3000;
/** Nobody answers a dialog this fast, so a portal that does has shown none. */
const UNASKED_MS = 1000;
const TOKEN_FORMAT = 1;

/** Those whose place is known. KDE's portal tells none, but one stream as large as the whole screen must be that. */
function streamsOf(results: Properties, screen: Rect): RemoteStream[] {
  const streams = results.get("streams")?.value as [number, Properties][] | undefined ?? [];
  return streams.flatMap(([id, properties]) => {
    const [position, size] = ["position", "size"].map((name) => properties.get(name)?.value as [number, number]);
    if (position && size) return [{ id, bounds: screenRect(...position, ...size), scale: 1 }];
    const isScreen = streams.length === 1 && size?.[0] === screen.width && size[1] === screen.height;
    return isScreen ? [{ id, bounds: screen, scale: 1 }] : [];
  });
}

/** Input through the RemoteDesktop portal, which asks the person first and may give a token that spares a second time. */
export class PortalRemoteDesktop implements RemoteService {
  readonly name = "portal-remote-desktop";
  private readonly tokenPath: string;
  private attempt: { session: Promise<RemoteSession>; settled: boolean } | undefined;

  constructor(private readonly compositor: Compositor, private readonly host: Host) {
    this.tokenPath = join(host.stateRoot, "portal-restore-token.json");
  }

  get asksEachTime(): boolean {
    return this.savedToken() === undefined;
  }

  /** The dialog takes the focus, so the call that raises it sends nothing, and a later one gets the session. */
  async start(deadline: Deadline): Promise<RemoteSession> {
    const patienceMs = this.attempt ? 0 : this.asksEachTime ? UNASKED_MS : RESTORE_MS;
    const attempt = this.attempt ??= this.begin();
    await deadline.within(patienceMs).race(attempt.session, "starting the portal's session").catch(() => {});
    if (!attempt.settled) throw consentPending("control of the pointer and keyboard");
    this.attempt = undefined;
    const session = await attempt.session.catch((error) =>
      hasCode(error, "TIMEOUT") ? undefined : Promise.reject(error)
    );
    return session?.open ? session : this.start(deadline);
  }

  private begin(): { session: Promise<RemoteSession>; settled: boolean } {
    const awake = this.host.stayAwake();
    const attempt = {
      settled: false,
      session: this.negotiate(Deadline.after(CONSENT_MS)).finally(() => {
        attempt.settled = true;
        awake[Symbol.dispose]();
      }),
    };
    attempt.session.catch(() => {});
    return attempt;
  }

  private async negotiate(deadline: Deadline): Promise<RemoteSession> {
    const bus = await sessionBus.get(deadline);
    const create = { portal: "RemoteDesktop", member: "CreateSession", signature: "", args: [] };
    const created = await request(bus, { ...create, options: { session_handle_token: newToken() } }, deadline);
    const path = created.get("session_handle")!.value as string;
    let open = true;
    const closing = await bus.subscribe({ path, member: "Closed" }, () => open = false, deadline);
    const close = (): void => {
      if (open) bus.notify({ ...portal("Session"), path, member: "Close" });
      open = false;
      closing[Symbol.dispose]();
    };
    const notify = (member: string, signature: string, args: unknown[], deadline: Deadline): Promise<unknown> =>
      bus.call(
        { ...portal("RemoteDesktop"), member, signature: `oa{sv}${signature}`, args: [path, {}, ...args] },
        deadline,
      );
    try {
      const token = this.savedToken();
      const onSession = { portal: "RemoteDesktop", signature: "o", args: [path] };
      const devices = {
        types: new Variant("u", KEYBOARD_AND_POINTER),
        persist_mode: new Variant("u", PERSIST_UNTIL_REVOKED),
        ...token && { restore_token: new Variant("s", token) },
      };
      await request(bus, { ...onSession, member: "SelectDevices", options: devices }, deadline);
      const sources = { types: new Variant("u", SOURCE_MONITOR), multiple: new Variant("b", true) };
      await request(bus, { ...onSession, portal: "ScreenCast", member: "SelectSources", options: sources }, deadline);
      // A token works once, whatever comes of it.
      this.saveToken(undefined);
      const start = { ...onSession, member: "Start", signature: "os", args: [path, ""], options: {} };
      const results = await request(bus, start, deadline);
      this.saveToken(results.get("restore_token")?.value as string | undefined);
      return {
        streams: streamsOf(results, extentOf(await this.compositor.outputs(deadline))),
        get open(): boolean {
          return open && bus.open;
        },
        key: (keysym, down, deadline) => notify("NotifyKeyboardKeysym", "iu", [keysym, Number(down)], deadline),
        button: (code, down, deadline) => notify("NotifyPointerButton", "iu", [code, Number(down)], deadline),
        wheel: (axis, steps, deadline) => notify("NotifyPointerAxisDiscrete", "ui", [axis, steps], deadline),
        move: (stream, x, y, deadline) => notify("NotifyPointerMotionAbsolute", "udd", [stream, x, y], deadline),
        close,
      };
    } catch (error) {
      close();
      throw error;
    }
  }

  private savedToken(): string | undefined {
    const { version, token } = readJson<{ version: number; token: string }>(this.tokenPath) ?? {};
    return version === TOKEN_FORMAT ? token : undefined;
  }

  private saveToken(token: string | undefined): void {
    replaceFile(this.tokenPath, JSON.stringify({ version: TOKEN_FORMAT, token }));
  }
}
