import type { Deadline } from "../../deadline.ts";
import type { Picture } from "../../display.ts";
import { DesktopError, hasCode } from "../../errors.ts";
import { type Connection, isDBusError, sessionBus, type Target, Variant } from "../dbus/mod.ts";
import { firstFrame } from "./bindings/pipewire.ts";
import type { Compositor } from "./compositor.ts";
import type { RemoteService, RemoteSession } from "./remote_devices.ts";

export const REMOTE_DESKTOP = "org.gnome.Mutter.RemoteDesktop";
export const SCREEN_CAST = "org.gnome.Mutter.ScreenCast";

const FIRST_FRAME_MS = 500;

/** A session of one of Mutter's two services. Mutter ends it when our connection closes. */
export class MutterSession implements Disposable {
  private stopped = false;
  private readonly subscriptions: Disposable[] = [];

  private constructor(private readonly bus: Connection, readonly target: Target) {}

  static async create(service: string, options: object | undefined, deadline: Deadline): Promise<MutterSession> {
    const bus = await sessionBus.get(deadline);
    const manager = { destination: service, path: `/${service.replaceAll(".", "/")}`, interface: service };
    const body = options && { signature: "a{sv}", args: [options] };
    const [path] = await bus.call<[string]>({ ...manager, member: "CreateSession", ...body }, deadline).catch(
      (error) => {
        throw !isDBusError(error) ? error : new DesktopError("PERM_DENIED", "Mutter refused a session", {
          suggestion: "It refuses while the screen is locked. Ask the person to unlock it",
          platformDetail: error.message,
        });
      },
    );
    const session = new MutterSession(bus, { destination: service, path, interface: `${service}.Session` });
    await session.on("Closed", () => session.forget(), deadline);
    return session;
  }

  get open(): boolean {
    return !this.stopped && this.bus.open;
  }

  call<Reply extends unknown[]>(
    member: string,
    signature: string,
    args: unknown[],
    deadline: Deadline,
  ): Promise<Reply> {
    return this.bus.call<Reply>({ ...this.target, member, signature, args }, deadline);
  }

  property<T>(name: string, deadline: Deadline): Promise<T> {
    return this.bus.getProperty(this.target, name, deadline);
  }

  /** Hears a signal of the session, or of the object at `path`, until the session ends. */
  async on<Args>(member: string, listener: (args: Args) => void, deadline: Deadline, path?: string): Promise<void> {
    const rule = { sender: this.target.destination, path: path ?? this.target.path, member };
    this.subscriptions.push(await this.bus.subscribe<Args>(rule, ({ args }) => listener(args), deadline));
  }

  [Symbol.dispose](): void {
    if (this.open) this.bus.notify({ ...this.target, member: "Stop" });
    this.forget();
  }

  private forget(): void {
    this.stopped = true;
    this.subscriptions.splice(0).forEach((subscription) => subscription[Symbol.dispose]());
  }
}

async function startRemoteDesktop(compositor: Compositor, deadline: Deadline): Promise<RemoteSession> {
  const remote = await MutterSession.create(REMOTE_DESKTOP, undefined, deadline);
  let cast: MutterSession | undefined;
  const close = (): void => [remote, cast].forEach((session) => session?.[Symbol.dispose]());
  try {
    // The pointer can be placed only within a stream. Nobody reads these, so Mutter records nothing.
    const id = new Variant("s", await remote.property("SessionId", deadline));
    cast = await MutterSession.create(SCREEN_CAST, { "remote-desktop-session-id": id }, deadline);
    const streams = await Promise.all((await compositor.outputs(deadline)).map(async ({ bounds, scale }) => {
      const area = [bounds.x, bounds.y, bounds.width, bounds.height, {}];
      const [path] = await cast!.call<[string]>("RecordArea", "iiiia{sv}", area, deadline);
      return { id: path, bounds, scale };
    }));
    await remote.call("Start", "", [], deadline);
    return {
      streams,
      get open(): boolean {
        return remote.open;
      },
      key: (keysym, down, deadline) => remote.call("NotifyKeyboardKeysym", "ub", [keysym, down], deadline),
      button: (code, down, deadline) => remote.call("NotifyPointerButton", "ib", [code, down], deadline),
      wheel: (axis, steps, deadline) => remote.call("NotifyPointerAxisDiscrete", "ui", [axis, steps], deadline),
      move: (stream, x, y, deadline) => remote.call("NotifyPointerMotionAbsolute", "sdd", [stream, x, y], deadline),
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

export function mutterRemoteDesktop(compositor: Compositor): RemoteService {
  return {
    name: "mutter-remote-desktop",
    asksEachTime: false,
    start: (deadline) => startRemoteDesktop(compositor, deadline),
  };
}

async function startStream(
  cast: MutterSession,
  [member, signature, args]: [string, string, unknown[]],
  deadline: Deadline,
): Promise<number> {
  const [stream] = await cast.call<[string]>(member, signature, args, deadline);
  let announce!: (args: [number]) => void;
  const announced = new Promise<[number]>((resolve) => announce = resolve);
  await cast.on("PipeWireStreamAdded", announce, deadline, stream);
  await cast.call("Start", "", [], deadline);
  return (await deadline.race(announced, "waiting for Mutter's stream"))[0];
}

/** Mutter sends what stands still only once, and that frame is at times lost as the stream starts. So it starts anew. */
async function record(member: string, signature: string, args: unknown[], deadline: Deadline): Promise<Picture> {
  for (let patienceMs = FIRST_FRAME_MS;; patienceMs *= 2) {
    using cast = await MutterSession.create(SCREEN_CAST, {}, deadline);
    const node = await startStream(cast, [member, signature, args], deadline);
    try {
      return await firstFrame(node, deadline.within(patienceMs));
    } catch (error) {
      if (!hasCode(error, "TIMEOUT") || deadline.expired) throw error;
    }
  }
}

export function recordMonitor(connector: string, deadline: Deadline): Promise<Picture> {
  return record("RecordMonitor", "sa{sv}", [connector, {}], deadline);
}

/** With its shadow and its alpha. Mutter tells no other window's id. */
export function recordFocusedWindow(deadline: Deadline): Promise<Picture> {
  return record("RecordWindow", "a{sv}", [{}], deadline);
}
