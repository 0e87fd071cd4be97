import type { Deadline } from "../../deadline.ts";
import { contains, type Point, type Rect } from "../../geometry.ts";
import { BTN } from "./bindings/protocols.ts";
import type { Compositor } from "./compositor.ts";
import { type Devices, type DeviceStep, type Sender, wheelAxis } from "./devices.ts";
import { refusal } from "./refusal.ts";

/** The desktop shows the person that it is being controlled for as long as a session lasts. */
const IDLE_MS = 10_000;

/** A monitor that the pointer can be placed on. `scale` is the stream's units per screen unit. */
export interface RemoteStream {
  id: string | number;
  bounds: Rect;
  scale: number;
}

/** A started RemoteDesktop session. Mutter's and the portal's have the same methods, with different types. */
export interface RemoteSession {
  readonly streams: readonly RemoteStream[];
  /** False once the person or the compositor has ended it. */
  readonly open: boolean;
  key(keysym: number, down: boolean, deadline: Deadline): Promise<unknown>;
  button(code: number, down: boolean, deadline: Deadline): Promise<unknown>;
  wheel(axis: number, steps: number, deadline: Deadline): Promise<unknown>;
  move(stream: RemoteStream["id"], x: number, y: number, deadline: Deadline): Promise<unknown>;
  close(): void;
}

export interface RemoteService {
  readonly name: string;
  /** Starting a session again asks the person again. */
  readonly asksEachTime: boolean;
  start(deadline: Deadline): Promise<RemoteSession>;
}

function streamAt({ streams }: RemoteSession, at: Point): RemoteStream {
  const stream = streams.find(({ bounds }) => contains(bounds, at));
  if (stream) return stream;
  throw refusal(`The point ${at.x},${at.y} is on no display that was shared`, "display_not_shared");
}

function send(session: RemoteSession, step: DeviceStep, deadline: Deadline): Promise<unknown> {
  switch (step.kind) {
    case "key":
      return session.key(step.keysym, step.down, deadline);
    case "button":
      return session.button(BTN[step.button], step.down, deadline);
    case "notch": {
      const { axis, sign } = wheelAxis(step.direction);
      return session.wheel(axis, sign, deadline);
    }
    case "move": {
      const { id, bounds, scale } = streamAt(session, step.at);
      return session.move(id, (step.at.x - bounds.x) * scale, (step.at.y - bounds.y) * scale, deadline);
    }
  }
}

export function remoteDevices(compositor: Compositor, service: RemoteService): Devices {
  let current: { session: RemoteSession; screens: string } | undefined;
  let users = 0;
  let idle: ReturnType<typeof setTimeout> | undefined;
  const close = (): void => {
    clearTimeout(idle);
    current?.session.close();
    current = undefined;
  };
  return {
    name: service.name,
    releasesOnExit: true,
    close,

    /** A keysym that the active layout lacks is dropped, and only the focused app is told which layout that is. */
    async typable(deadline): Promise<(keysym: number) => boolean> {
      const layouts = await compositor.layouts(deadline);
      return (keysym) =>
        keysym < 0x80 || (layouts.length > 0 ? layouts.every((each) => each.has(keysym)) : keysym >> 8 === 0xff);
    },

    async open(steps, deadline): Promise<Sender> {
      const screens = JSON.stringify((await compositor.outputs(deadline)).map(({ bounds, scale }) => [bounds, scale]));
      if (!current?.session.open || (current.screens !== screens && users === 0)) {
        close();
        current = { session: await service.start(deadline), screens };
      }
      const { session } = current;
      clearTimeout(idle);
      users++;
      const sender: Sender = {
        send: async (step, deadline) => void await send(session, step, deadline),
        [Symbol.dispose](): void {
          if (--users === 0 && !service.asksEachTime) idle = setTimeout(close, IDLE_MS);
        },
      };
      try {
        for (const step of steps) if (step.kind === "move") streamAt(session, step.at);
      } catch (error) {
        sender[Symbol.dispose]();
        throw error;
      }
      return sender;
    },
  };
}
