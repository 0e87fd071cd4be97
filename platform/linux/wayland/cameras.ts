import { fileURLToPath } from "node:url";
import { Deadline } from "../../deadline.ts";
import type { Picture } from "../../display.ts";
import { DesktopError, hasCode } from "../../errors.ts";
import { isDBusError, type Properties, sessionBus, Variant } from "../dbus/mod.ts";
import type { LinuxWindow, Toplevel } from "../window_system.ts";
import { Descriptor } from "./bindings/descriptors.ts";
import {
  WL_OUTPUT_TRANSFORM_180,
  WL_OUTPUT_TRANSFORM_90,
  WL_OUTPUT_TRANSFORM_FLIPPED,
  WL_SHM_FORMAT_ORDER,
  ZWLR_SCREENCOPY_FRAME_V1_FLAGS_Y_INVERT,
} from "./bindings/protocols.ts";
import { type Compositor, extentOf, type Output } from "./compositor.ts";
import { cut, cutScreenArea, placed, reorient } from "./pictures.ts";
import { CONSENT_MS, consentPending, request } from "./portal.ts";
import { refusal } from "./refusal.ts";

export const SCREENCOPY_MANAGER = "zwlr_screencopy_manager_v1";
export const KWIN_SCREENSHOT = "org.kde.KWin.ScreenShot2";

/** One way that a compositor gives pictures. */
export interface Camera {
  readonly name: string;
  /** The windows that it can take a picture of, in the words that `doctor` prints. */
  readonly windows: "any window" | "the focused window" | "uncovered windows";
  output(output: Output, deadline: Deadline): Promise<Picture>;
  /** Absent, or undefined, where a window must be cut from its output's picture. */
  window?(window: LinuxWindow, deadline: Deadline): Promise<Picture | undefined>;
  /** Proves from pictures where a window is. */
  locate?(window: LinuxWindow, deadline: Deadline): Promise<Pick<Toplevel, "bounds" | "surface">>;
}

/** Undoes an output's transform, which turns the picture anticlockwise after mirroring it. */
function upright(picture: Picture, transform: number): Picture {
  const transpose = (transform & WL_OUTPUT_TRANSFORM_90) !== 0;
  const halfTurn = (transform & WL_OUTPUT_TRANSFORM_180) !== 0;
  const flipped = (transform & WL_OUTPUT_TRANSFORM_FLIPPED) !== 0;
  return reorient(picture, { transpose, mirrorX: (transpose !== halfTurn) !== flipped, mirrorY: halfTurn });
}

export function screencopy({ client }: Compositor): Camera {
  const output = async ({ proxy, transform }: Output, deadline: Deadline): Promise<Picture> => {
    using frame = client.bind(SCREENCOPY_MANAGER).create("capture_output", 0, proxy);
    let flags = 0;
    const next = async (event: string): Promise<number[]> => {
      const args = await client.until<number[] | undefined>(
        (resolve) =>
          frame.on({
            [event]: (...values: number[]) => resolve(values),
            flags: (value: number) => flags = value,
            failed: () => resolve(undefined),
          }),
        deadline,
        "waiting for the picture",
      );
      if (!args) throw new DesktopError("ACTION_FAILED", "The compositor could not copy the display; it may be off");
      return args;
    };
    const [format, width, height, stride] = await next("buffer") as [number, number, number, number];
    const order = WL_SHM_FORMAT_ORDER[format];
    if (!order) throw refusal("The display has more than 8 bits a colour, which cannot be captured", "pixel_format");
    using memory = Descriptor.memory(stride * height);
    using pool = client.bind("wl_shm").create("create_pool", memory.fd, stride * height);
    using buffer = pool.create("create_buffer", 0, width, height, stride, format);
    frame.send("copy", buffer);
    await next("ready");
    const picture = cut({ width, height, stride, order, pixels: memory.contents(stride * height) });
    const mirrorY = (flags & ZWLR_SCREENCOPY_FRAME_V1_FLAGS_Y_INVERT) !== 0;
    return upright(reorient(picture, { transpose: false, mirrorX: false, mirrorY }), transform);
  };
  return { name: "wlr-screencopy", windows: "uncovered windows", output };
}

/** QImage's Format_RGB32, Format_ARGB32 and Format_ARGB32_Premultiplied, and the same three in RGBA order. */
const QIMAGE_ORDER: Record<number, Picture["order"]> = {
  4: "bgra",
  5: "bgra",
  6: "bgra",
  16: "rgba",
  17: "rgba",
  18: "rgba",
};

/** Undefined when the person has not trusted this program with KWin's screenshots. */
async function askKwin(member: string, subject: string, deadline: Deadline): Promise<Picture | undefined> {
  const bus = await sessionBus.get(deadline);
  const pipe = Descriptor.pipe();
  using reader = pipe.reader;
  const target = { destination: KWIN_SCREENSHOT, path: "/org/kde/KWin/ScreenShot2", interface: KWIN_SCREENSHOT };
  const options = { "native-resolution": new Variant("b", true), "include-shadow": new Variant("b", false) };
  const call = { ...target, member, signature: "sa{sv}h", args: [subject, options, pipe.writer.fd] };
  const reply = await bus.call<[Properties]>(call, deadline).finally(() => pipe.writer.close()).catch((error) => {
    if (!isDBusError(error, "NoAuthorized")) throw error;
  });
  if (!reply) return undefined;
  const field = (name: string): number => reply[0].get(name)?.value as number;
  const order = QIMAGE_ORDER[field("format")];
  if (!order) throw refusal("KWin's picture has more than 8 bits a colour", "pixel_format");
  const pixels = await reader.readToEnd(deadline, "reading the picture");
  return cut({ width: field("width"), height: field("height"), stride: field("stride"), order, pixels });
}

export function kwinCamera(fallback: (deadline: Deadline) => Promise<Camera | undefined>): Camera {
  return {
    name: "kwin-screenshot",
    windows: "any window",
    async output(output, deadline): Promise<Picture> {
      const picture = await askKwin("CaptureScreen", output.id, deadline) ??
        await (await fallback(deadline))?.output(output, deadline);
      if (picture) return picture;
      throw refusal("KWin does not trust this program with screenshots, and no portal offers them", "no_capture_route");
    },
    async window({ toplevel }, deadline): Promise<Picture | undefined> {
      if (!toplevel?.bounds) return undefined;
      const uuid = toplevel.id.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
      const picture = await askKwin("CaptureWindow", uuid, deadline);
      return picture && placed(picture, toplevel.bounds);
    },
  };
}

async function portalScreenshot(): Promise<Picture> {
  const deadline = Deadline.after(CONSENT_MS);
  const options = { interactive: new Variant("b", false) };
  const call = { portal: "Screenshot", member: "Screenshot", signature: "s", args: [""], options };
  const results = await request(await sessionBus.get(deadline), call, deadline);
  // The portal makes a new file for the caller, often among the person's pictures.
  const path = fileURLToPath(results.get("uri")!.value as string);
  const png = await Deno.readFile(path).finally(() => Deno.remove(path));
  const { width, height, data, channels } = (await import("fast-png")).decode(png);
  const pixels = new Uint8Array(width * height * 4);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let channel = 0; channel < 3; channel++) pixels[pixel * 4 + channel] = data[pixel * channels + channel]!;
  }
  return { width, height, order: "rgba", pixels };
}

export function portalCamera(compositor: Compositor): Camera {
  let pending: Promise<Picture> | undefined;
  return {
    name: "portal-screenshot",
    windows: "uncovered windows",
    async output({ bounds }, deadline): Promise<Picture> {
      const extent = extentOf(await compositor.outputs(deadline));
      // The request outlives the call, since the person may take longer to consent than a call lasts.
      pending ??= portalScreenshot().finally(() => pending = undefined);
      const picture = await deadline.within(deadline.remainingMs * 0.9).race(pending, "waiting for the portal")
        .catch((error) => Promise.reject(hasCode(error, "TIMEOUT") ? consentPending("screenshots") : error));
      return cutScreenArea(placed(picture, extent), bounds)!;
    },
  };
}
