import type { Deadline } from "../../deadline.ts";
import type { Picture } from "../../display.ts";
import { DesktopError } from "../../errors.ts";
import { Descriptor } from "../bindings/descriptors.ts";
import {
  WL_OUTPUT_TRANSFORM_180,
  WL_OUTPUT_TRANSFORM_90,
  WL_OUTPUT_TRANSFORM_FLIPPED,
  WL_SHM_FORMAT_ORDER,
  ZWLR_SCREENCOPY_FRAME_V1_FLAGS_Y_INVERT,
} from "./bindings/protocols.ts";
import type { Camera } from "./camera.ts";
import type { Compositor, Output } from "./compositor.ts";
import { cut, reorient } from "./pictures.ts";
import { refusal } from "./refusal.ts";

export const SCREENCOPY_MANAGER = "zwlr_screencopy_manager_v1";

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
