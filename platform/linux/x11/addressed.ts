import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import { centre, type Point } from "../../geometry.ts";
import type { Host } from "../../platform.ts";
import type { Step } from "../keyboard/steps.ts";
import { CrossingEvent, DeviceEvent, type EventPlace, EventType, FocusEvent } from "./bindings/events.ts";
import { ModMask, SendEvent } from "./bindings/xproto.ts";
import { serverTime } from "./clock.ts";
import type { Connection } from "./connection.ts";
import { Layout } from "./layout.ts";
import { appCaughtUp } from "./ping.ts";
import { keyboardTurn, keysymsIn, Player, type Sink } from "./player.ts";
import type { XToplevel } from "./toplevel.ts";
import { windowListOf } from "./window_list.ts";
import { uncover } from "./windows.ts";

/** Events made by us and sent to one window. The server's own pointer, focus and modifiers never see them. */
class WindowSink implements Sink {
  private readonly startedAt = performance.now();
  private readonly sent: Promise<unknown>[] = [];
  private at: Point;
  private state: number;
  private entered = false;

  constructor(
    private readonly x: Connection,
    private readonly target: XToplevel,
    readonly layout: Layout,
    private readonly startTime: number,
  ) {
    this.at = centre(target.bounds);
    this.state = layout.restingState;
  }

  focus(gained: boolean): void {
    this.send(FocusEvent(gained ? EventType.FocusIn : EventType.FocusOut, this.target.window));
  }

  move(at: Point): void {
    this.at = at;
    if (!this.entered) this.send(CrossingEvent(EventType.EnterNotify, this.place()));
    this.entered = true;
    this.send(DeviceEvent(EventType.MotionNotify, 0, this.place()));
  }

  button(number: number, down: boolean): void {
    this.send(DeviceEvent(down ? EventType.ButtonPress : EventType.ButtonRelease, number, this.place()));
    if (number <= 5) this.setState(ModMask.Button1 << (number - 1), down);
  }

  key(keycode: number, down: boolean): void {
    this.send(DeviceEvent(down ? EventType.KeyPress : EventType.KeyRelease, keycode, this.place()));
    this.setState(this.layout.modifiersOf(keycode), down);
  }

  async flush(): Promise<void> {
    await Promise.all(this.sent.splice(0));
  }

  caughtUp(deadline: Deadline): Promise<boolean> {
    return appCaughtUp(this.x, this.target.window, deadline);
  }

  private setState(bits: number, on: boolean): void {
    this.state = on ? this.state | bits : this.state & ~bits;
  }

  private place(): EventPlace {
    const { window, surface } = this.target;
    const [rootX, rootY] = [Math.floor(this.at.x), Math.floor(this.at.y)];
    const time = this.startTime + Math.floor(performance.now() - this.startedAt);
    return {
      time,
      root: this.x.root,
      window,
      rootX,
      rootY,
      x: rootX - surface.x,
      y: rootY - surface.y,
      state: this.state,
    };
  }

  /** An earlier event may have closed the window, which is no failure. */
  private send(event: readonly number[]): void {
    const sent = this.x.ask(SendEvent(this.target.window, event));
    sent.catch(() => {});
    this.sent.push(sent);
  }
}

export async function sendToWindow(
  x: Connection,
  host: Host,
  window: number,
  steps: readonly Step[],
  deadline: Deadline,
): Promise<void> {
  using _turn = keysymsIn(steps).length > 0 ? await keyboardTurn(x) : undefined;
  await asIfFocused(x, window, (sink) => new Player(x, host, sink.layout, sink).play(steps, deadline), deadline);
}

/** An app that believes itself unfocused drops keys, and answers a click by asking for the real focus. */
export async function asIfFocused<T>(
  x: Connection,
  window: number,
  work: (sink: WindowSink) => Promise<T>,
  deadline: Deadline,
): Promise<T> {
  const list = windowListOf(x);
  const [target, layout, time] = await Promise.all([list.get(window), Layout.read(x), serverTime(x)]);
  const sink = new WindowSink(x, target, layout, time);
  const pretend = target.managed && !target.focused;
  if (pretend) {
    await uncover(x, window);
    sink.focus(true);
  }
  try {
    if (pretend) await untilFocusTaken(sink, deadline);
    return await work(sink);
  } finally {
    if (pretend && !(await list.find(window))?.focused) sink.focus(false);
    await sink.flush();
  }
}

/** Qt acts on a FocusIn only after the batch of events that held it, which the first ping may still be part of. */
async function untilFocusTaken(sink: WindowSink, deadline: Deadline): Promise<void> {
  const limit = deadline.within(deadline.remainingMs / 2);
  if (await sink.caughtUp(limit) && await sink.caughtUp(limit)) return;
  throw new DesktopError("APP_UNRESPONSIVE", "The app is not reading its events", { delivery: "not_delivered" });
}
