import { copyOf, viewOf } from "../../bindings/memory.ts";

/** SPA's serialised values, as 32-bit words: a size in bytes, a type, and a body padded to eight bytes. */
type Pod = number[];

const SPA_TYPE_Id = 3;
const SPA_TYPE_Int = 4;
const SPA_TYPE_Object = 15;
const SPA_TYPE_Choice = 19;
const SPA_CHOICE_Enum = 3;
const SPA_TYPE_OBJECT_Format = 0x40003;
const SPA_TYPE_OBJECT_ParamMeta = 0x40005;
const SPA_PARAM_EnumFormat = 3;
const SPA_PARAM_Meta = 6;
const SPA_PARAM_META_type = 1;
const SPA_PARAM_META_size = 2;
const SPA_FORMAT_mediaType = 1;
const SPA_FORMAT_mediaSubtype = 2;
const SPA_FORMAT_VIDEO_format = 0x20001;
const SPA_FORMAT_VIDEO_size = 0x20003;
const SPA_MEDIA_TYPE_video = 2;
const SPA_MEDIA_SUBTYPE_raw = 1;
const SPA_VIDEO_FORMAT_BGRx = 8;
const SPA_VIDEO_FORMAT_BGRA = 12;
const SIZEOF_SPA_META_REGION = 16;

export const SPA_PARAM_Format = 4;
export const SPA_META_VideoCrop = 2;

function pod(type: number, body: readonly number[]): Pod {
  return [body.length * 4, type, ...body, ...body.length % 2 ? [0] : []];
}

function object(type: number, id: number, properties: Record<number, Pod>): Uint8Array<ArrayBuffer> {
  const body = Object.entries(properties).flatMap(([key, value]) => [Number(key), 0, ...value]);
  return new Uint8Array(new Uint32Array(pod(SPA_TYPE_Object, [type, id, ...body])).buffer);
}

/** Raw video of any size, blue first. With no modifier named, the buffers are plain memory. */
export function bgraVideoFormat(): Uint8Array<ArrayBuffer> {
  const preferredThenAllowed = [SPA_VIDEO_FORMAT_BGRA, SPA_VIDEO_FORMAT_BGRA, SPA_VIDEO_FORMAT_BGRx];
  return object(SPA_TYPE_OBJECT_Format, SPA_PARAM_EnumFormat, {
    [SPA_FORMAT_mediaType]: pod(SPA_TYPE_Id, [SPA_MEDIA_TYPE_video]),
    [SPA_FORMAT_mediaSubtype]: pod(SPA_TYPE_Id, [SPA_MEDIA_SUBTYPE_raw]),
    [SPA_FORMAT_VIDEO_format]: pod(SPA_TYPE_Choice, [SPA_CHOICE_Enum, 0, 4, SPA_TYPE_Id, ...preferredThenAllowed]),
  });
}

export function cropMetadata(): Uint8Array<ArrayBuffer> {
  return object(SPA_TYPE_OBJECT_ParamMeta, SPA_PARAM_Meta, {
    [SPA_PARAM_META_type]: pod(SPA_TYPE_Id, [SPA_META_VideoCrop]),
    [SPA_PARAM_META_size]: pod(SPA_TYPE_Int, [SIZEOF_SPA_META_REGION]),
  });
}

export function videoSize(format: Deno.PointerValue): { width: number; height: number } | undefined {
  const words = new Uint32Array(copyOf(format, viewOf(format).getUint32(0) + 8).buffer);
  for (let at = 4; at + 4 < words.length; at += 4 + Math.ceil(words[at + 2]! / 8) * 2) {
    if (words[at] !== SPA_FORMAT_VIDEO_size) continue;
    // An agreed value may still be wrapped in a choice, whose first value follows a header of four words.
    const value = at + (words[at + 3] === SPA_TYPE_Choice ? 8 : 4);
    return { width: words[value]!, height: words[value + 1]! };
  }
  return undefined;
}
