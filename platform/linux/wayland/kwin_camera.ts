import type { Deadline } from "../../deadline.ts";
import type { Picture } from "../../display.ts";
import type { Rect } from "../../geometry.ts";
import { Descriptor } from "../bindings/descriptors.ts";
import { isDBusError, type Properties, sessionBus, Variant } from "../dbus/mod.ts";
import type { Camera } from "./camera.ts";
import type { Compositor } from "./compositor.ts";
import { cut, cutScreenArea, placed } from "./pictures.ts";
import { refusal } from "./refusal.ts";

export const KWIN_SCREENSHOT = "org.kde.KWin.ScreenShot2";

const SCREENSHOT = { destination: KWIN_SCREENSHOT, path: "/org/kde/KWin/ScreenShot2", interface: KWIN_SCREENSHOT };
/** Rounding at a fractional scale can part two sizes that are the same by this much. */
const SAME_SIZE = 2;

/** QImage's Format_RGB32, Format_ARGB32 and Format_ARGB32_Premultiplied, and the same three in RGBA order. */
const QIMAGE_ORDER: Record<number, Picture["order"]> = {
  4: "bgra",
  5: "bgra",
  6: "bgra",
  16: "rgba",
  17: "rgba",
  18: "rgba",
};

async function capture(member: string, subject: string, deadline: Deadline): Promise<Picture> {
  const bus = await sessionBus.get(deadline);
  const pipe = Descriptor.pipe();
  using reader = pipe.reader;
  const options = { "native-resolution": new Variant("b", true), "include-shadow": new Variant("b", false) };
  const call = { ...SCREENSHOT, member, signature: "sa{sv}h", args: [subject, options, pipe.writer.fd] };
  const [reply] = await bus.call<[Properties]>(call, deadline).finally(() => pipe.writer.close());
  const field = (name: string): number => reply.get(name)?.value as number;
  const order = QIMAGE_ORDER[field("format")];
  if (!order) throw refusal("KWin's picture has more than 8 bits a colour", "pixel_format");
  const pixels = await reader.readToEnd(deadline, "reading the picture");
  return cut({ width: field("width"), height: field("height"), stride: field("stride"), order, pixels });
}

/** KWin judges the caller before it looks for the window, so asking for none tells whether we are trusted. */
function isTrusted(deadline: Deadline): Promise<boolean> {
  return capture("CaptureWindow", "", deadline).then(() => true, (error) => {
    if (!isDBusError(error)) throw error;
    return !isDBusError(error, "NoAuthorized");
  });
}

/** Undefined when the person has not trusted this program with KWin's screenshots. */
export async function kwinCamera(compositor: Compositor, deadline: Deadline): Promise<Camera | undefined> {
  if (!await isTrusted(deadline)) return undefined;
  return {
    name: "kwin-screenshot",
    windows: "any window",
    output: ({ id }, deadline) => capture("CaptureScreen", id, deadline),
    async window({ toplevel }, deadline): Promise<Picture | undefined> {
      if (!toplevel?.bounds) return undefined;
      const uuid = toplevel.id.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
      const picture = await capture("CaptureWindow", uuid, deadline);
      const scales = (await compositor.outputs(deadline)).map(({ scale }) => scale);
      const fits = ({ width, height }: Rect): boolean =>
        scales.some((scale) => Math.hypot(picture.width / scale - width, picture.height / scale - height) <= SAME_SIZE);
      // Plasma 5 includes a shadow that the app draws, whatever is asked.
      const shown = [toplevel.bounds, toplevel.surface].find((shape) => shape && fits(shape));
      return shown ? cutScreenArea(placed(picture, shown), toplevel.bounds) : picture;
    },
  };
}
