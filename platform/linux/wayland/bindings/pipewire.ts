import type { Deadline } from "../../../deadline.ts";
import type { Picture } from "../../../display.ts";
import { DesktopError } from "../../../errors.ts";
import { intersection } from "../../../geometry.ts";
import { cString, lazyLibrary } from "../../bindings/library.ts";
import { addressOf, Arena, copyOf, viewOf } from "../../bindings/memory.ts";
import { watchFd } from "../../bindings/poller.ts";
import { cut, imageRect } from "../pictures.ts";
import { bgraVideoFormat, cropMetadata, SPA_META_VideoCrop, SPA_PARAM_Format, videoSize } from "./spa_pod.ts";

const libpipewire = lazyLibrary("libpipewire-0.3.so.0", "libpipewire-0.3-0", {
  pw_init: { parameters: ["pointer", "pointer"], result: "void" },
  pw_loop_new: { parameters: ["pointer"], result: "pointer" },
  pw_loop_destroy: { parameters: ["pointer"], result: "void" },
  pw_properties_new_string: { parameters: ["buffer"], result: "pointer" },
  pw_stream_new_simple: { parameters: ["pointer", "buffer", "pointer", "pointer", "pointer"], result: "pointer" },
  pw_stream_connect: { parameters: ["pointer", "u32", "u32", "u32", "pointer", "u32"], result: "i32" },
  pw_stream_update_params: { parameters: ["pointer", "pointer", "u32"], result: "i32" },
  pw_stream_dequeue_buffer: { parameters: ["pointer"], result: "pointer" },
  pw_stream_queue_buffer: { parameters: ["pointer", "pointer"], result: "i32" },
  pw_stream_destroy: { parameters: ["pointer"], result: "void" },
});

const PW_DIRECTION_INPUT = 0;
const PW_STREAM_FLAG_AUTOCONNECT = 1 << 0;
const PW_STREAM_FLAG_MAP_BUFFERS = 1 << 2;
const PW_STREAM_FLAG_DONT_RECONNECT = 1 << 7;
const PW_STREAM_STATE_ERROR = -1;
const SPA_CHUNK_FLAG_CORRUPTED = 1;
/** Without `dont-fallback`, a session manager may link a stream whose target has gone to a camera. */
const STREAM_PROPERTIES = "media.type=Video media.category=Capture media.role=Screen node.dont-fallback=true";

/** Positions in `struct spa_loop_control_methods`, which the headers call through macros. */
const LOOP_CONTROL = { get_fd: 1, enter: 3, leave: 4, iterate: 5 };

function controlLoop(loop: Deno.PointerValue, method: keyof typeof LOOP_CONTROL): number {
  const spaInterface = viewOf(viewOf(loop).getPointer(16));
  const address = viewOf(spaInterface.getPointer(16)).getPointer(LOOP_CONTROL[method] * 8);
  const definition = { parameters: ["pointer", "i32"], result: "i32" } as const;
  // The second argument is `iterate`'s timeout.
  return new Deno.UnsafeFnPointer(address as Deno.PointerObject<typeof definition>, definition)
    .call(spaInterface.getPointer(24), 0);
}

/** Undefined for a `struct pw_buffer` that carries no picture, only news of the cursor. */
function pictureIn(buffer: Deno.PointerValue, size: { width: number; height: number }): Picture | undefined {
  const spaBuffer = viewOf(viewOf(buffer).getPointer(0));
  const spaData = viewOf(spaBuffer.getPointer(16));
  const [maxSize, data, chunk] = [spaData.getUint32(20), spaData.getPointer(24), viewOf(spaData.getPointer(32))];
  if (!data || chunk.getUint32(4) === 0 || chunk.getUint32(12) & SPA_CHUNK_FLAG_CORRUPTED) return undefined;
  const [offset, stride] = [chunk.getUint32(0), chunk.getInt32(8) || size.width * 4];
  if (offset + stride * size.height > maxSize) return undefined;
  let area = imageRect(0, 0, size.width, size.height);
  for (let index = 0; index < spaBuffer.getUint32(0); index++) {
    const metas = viewOf(spaBuffer.getPointer(8));
    if (metas.getUint32(index * 16) !== SPA_META_VideoCrop) continue;
    const [x, y, width, height] = new Int32Array(copyOf(metas.getPointer(index * 16 + 8), 16).buffer);
    area = intersection(area, imageRect(x!, y!, width!, height!)) ?? area;
  }
  return cut({ ...size, order: "bgra", stride, pixels: copyOf(data, stride * size.height, offset) }, area);
}

function streamFailed(platformDetail?: string): DesktopError {
  return new DesktopError("ACTION_FAILED", "PipeWire did not deliver the picture", {
    suggestion: "Check that they are running: systemctl --user status pipewire wireplumber",
    platformDetail,
  });
}

/** The first picture of a video node. */
export async function firstFrame(node: number, deadline: Deadline): Promise<Picture> {
  const lib = libpipewire();
  lib.pw_init(null, null);
  const loop = lib.pw_loop_new(null);
  if (!loop) throw streamFailed();
  using arena = new Arena();
  const podList = (pod: Uint8Array<ArrayBuffer>): Deno.PointerValue =>
    Deno.UnsafePointer.create(arena.words([arena.address(pod)]));
  let [resolve, reject] = [(_picture: Picture): void => {}, (_error: unknown): void => {}];
  const frame = new Promise<Picture>((...settle) => [resolve, reject] = settle);
  let size: ReturnType<typeof videoSize>;

  const stateChanged = new Deno.UnsafeCallback(
    { parameters: ["pointer", "i32", "i32", "pointer"], result: "void" },
    (_data, _old, state, error) => {
      if (state === PW_STREAM_STATE_ERROR) reject(streamFailed(error ? viewOf(error).getCString() : undefined));
    },
  );
  const paramChanged = new Deno.UnsafeCallback(
    { parameters: ["pointer", "u32", "pointer"], result: "void" },
    (_data, id, param) => {
      if (id !== SPA_PARAM_Format || !param) return;
      size = videoSize(param);
      lib.pw_stream_update_params(stream, podList(cropMetadata()), 1);
    },
  );
  const process = new Deno.UnsafeCallback({ parameters: ["pointer"], result: "void" }, () => {
    const buffer = lib.pw_stream_dequeue_buffer(stream);
    if (!buffer) return;
    const picture = size && pictureIn(buffer, size);
    lib.pw_stream_queue_buffer(stream, buffer);
    if (picture) resolve(picture);
  });
  const callbacks = [stateChanged, paramChanged, process];
  const [onState, onParam, onProcess] = callbacks.map(({ pointer }) => addressOf(pointer));
  // `struct pw_stream_events`, version 0.
  const events = Deno.UnsafePointer.create(arena.words([0n, 0n, onState!, 0n, 0n, onParam!, 0n, 0n, onProcess!, 0n]));

  controlLoop(loop, "enter");
  const properties = lib.pw_properties_new_string(cString(STREAM_PROPERTIES));
  const stream = lib.pw_stream_new_simple(loop, cString("agent-desktop"), properties, events, null);
  try {
    // Without PW_STREAM_FLAG_RT_PROCESS every callback runs inside `iterate`, on this thread.
    const flags = PW_STREAM_FLAG_AUTOCONNECT | PW_STREAM_FLAG_MAP_BUFFERS | PW_STREAM_FLAG_DONT_RECONNECT;
    if (!stream || lib.pw_stream_connect(stream, PW_DIRECTION_INPUT, node, flags, podList(bgraVideoFormat()), 1) < 0) {
      frame.catch(() => {});
      throw streamFailed();
    }
    using _watch = watchFd(controlLoop(loop, "get_fd"), () => controlLoop(loop, "iterate"));
    return await deadline.race(frame, "waiting for a picture from PipeWire");
  } finally {
    if (stream) lib.pw_stream_destroy(stream);
    controlLoop(loop, "leave");
    lib.pw_loop_destroy(loop);
    callbacks.forEach((callback) => callback.close());
  }
}
