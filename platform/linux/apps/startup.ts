/** Asking an X11 window manager to leave the focus with the person when an app's first window appears. */
import type { Deadline } from "../../deadline.ts";
import { ignoring } from "../../errors.ts";
import { quad } from "../x11/bindings/wire.ts";
import { ClientMessage } from "../x11/bindings/events.ts";
import { EventMask, InternAtom, SendEvent } from "../x11/bindings/xproto.ts";
import { createHiddenWindow, serverTime } from "../x11/clock.ts";
import { Connection } from "../x11/connection.ts";

const BACKDATED_MS = 24 * 60 * 60 * 1000;
const BYTES_PER_MESSAGE = 20;

/** The startup notification protocol sends one NUL-ended string, in as many 8-bit client messages as it takes. */
async function broadcast(x: Connection, text: string): Promise<void> {
  const [begin, more] = await Promise.all([
    x.send(InternAtom("_NET_STARTUP_INFO_BEGIN")),
    x.send(InternAtom("_NET_STARTUP_INFO")),
  ]);
  const window = createHiddenWindow(x);
  const bytes = new TextEncoder().encode(`${text}\0`);
  await x.sendAll(Array.from({ length: Math.ceil(bytes.length / BYTES_PER_MESSAGE) }, (_, at) => {
    const part = new Uint8Array(BYTES_PER_MESSAGE);
    part.set(bytes.subarray(at * BYTES_PER_MESSAGE, (at + 1) * BYTES_PER_MESSAGE));
    const [header, ...rest] = ClientMessage(window, at === 0 ? begin : more, [...new Uint32Array(part.buffer)]);
    return SendEvent(x.root, [quad(header! & 0xff, 8), ...rest], EventMask.PropertyChange);
  }));
}

async function announce(display: string, windowClass: string | undefined): Promise<string> {
  const x = await Connection.open(display);
  try {
    // GTK takes a time of 0 for no time at all.
    const id = `agent-desktop-${crypto.randomUUID()}_TIME${Math.max(1, await serverTime(x) - BACKDATED_MS)}`;
    // The class finds the window of an app that does not pass the id on.
    const match = windowClass ? ` WMCLASS="${windowClass.replace(/["\\]/g, "\\$&")}"` : "";
    await broadcast(x, `new: ID=${id} NAME=agent-desktop SCREEN=0 SILENT=1${match}`);
    return id;
  } finally {
    x.close();
  }
}

/**
 * Announces a launch dated before the person's last input, to which window managers deny the focus while the person is
 * at work. Gives the app's DESKTOP_STARTUP_ID, or undefined where no X server answers.
 */
export function announceQuietLaunch(
  display: string,
  windowClass: string | undefined,
  deadline: Deadline,
): Promise<string | undefined> {
  return deadline.race(announce(display, windowClass), "announcing the launch").catch(
    ignoring("PLATFORM_NOT_SUPPORTED"),
  );
}
