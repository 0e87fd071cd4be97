import { Buffer } from "node:buffer";
import { CFRange, framework, library, REF, type Ref } from "./library.ts";

export const kCFNumberFloat64Type = 6;
export const kCFRunLoopRunHandledSource = 4;

export const cf = library(framework("CoreFoundation"), {
  CFRetain: { parameters: [REF], result: REF },
  CFRelease: { parameters: [REF], result: "void" },
  CFEqual: { parameters: [REF, REF], result: "u8" },
  CFHash: { parameters: [REF], result: "u64" },
  CFGetTypeID: { parameters: [REF], result: "u64" },
  CFStringGetTypeID: { parameters: [], result: "u64" },
  CFStringCreateWithCharacters: { parameters: [REF, "buffer", "i64"], result: REF },
  CFStringGetLength: { parameters: [REF], result: "i64" },
  CFStringGetCharacters: { parameters: [REF, CFRange, "buffer"], result: "void" },
  CFNumberGetTypeID: { parameters: [], result: "u64" },
  CFNumberCreate: { parameters: [REF, "i64", "buffer"], result: REF },
  CFNumberGetValue: { parameters: [REF, "i64", "buffer"], result: "u8" },
  CFBooleanGetTypeID: { parameters: [], result: "u64" },
  CFBooleanGetValue: { parameters: [REF], result: "u8" },
  CFArrayGetTypeID: { parameters: [], result: "u64" },
  CFArrayCreate: { parameters: [REF, "buffer", "i64", "pointer"], result: REF },
  CFArrayGetCount: { parameters: [REF], result: "i64" },
  CFArrayGetValueAtIndex: { parameters: [REF, "i64"], result: REF },
  CFDictionaryGetTypeID: { parameters: [], result: "u64" },
  CFDictionaryCreate: { parameters: [REF, "buffer", "buffer", "i64", "pointer", "pointer"], result: REF },
  CFDictionaryGetCount: { parameters: [REF], result: "i64" },
  CFDictionaryGetKeysAndValues: { parameters: [REF, "buffer", "buffer"], result: "void" },
  CFDataCreate: { parameters: [REF, "buffer", "i64"], result: REF },
  CFDataGetLength: { parameters: [REF], result: "i64" },
  CFDataGetBytes: { parameters: [REF, CFRange, "buffer"], result: "void" },
  CFDateGetTypeID: { parameters: [], result: "u64" },
  CFDateGetAbsoluteTime: { parameters: [REF], result: "f64" },
  CFAttributedStringGetTypeID: { parameters: [], result: "u64" },
  CFAttributedStringGetString: { parameters: [REF], result: REF },
  CFURLGetTypeID: { parameters: [], result: "u64" },
  CFURLGetString: { parameters: [REF], result: REF },
  CFRunLoopGetCurrent: { parameters: [], result: REF },
  CFRunLoopAddSource: { parameters: [REF, REF, REF], result: "void" },
  CFRunLoopRemoveSource: { parameters: [REF, REF, REF], result: "void" },
  CFRunLoopRunInMode: { parameters: [REF, "f64", "u8"], result: "i32" },
  // As `usize` a symbol gives what it holds, and as `pointer` its own address.
  kCFBooleanTrue: { type: REF },
  kCFBooleanFalse: { type: REF },
  kCFRunLoopDefaultMode: { type: REF },
  kCFTypeArrayCallBacks: { type: "pointer" },
  kCFTypeDictionaryKeyCallBacks: { type: "pointer" },
  kCFTypeDictionaryValueCallBacks: { type: "pointer" },
});

/** Owns references, and releases them when disposed. What it is given after that is released at once. */
export class Owner implements Disposable {
  #refs: Ref[] | undefined = [];

  /** Takes over the result of a Create or Copy function. */
  own(ref: Ref): Ref {
    if (ref === 0n) return ref;
    if (this.#refs) this.#refs.push(ref);
    else cf().CFRelease(ref);
    return ref;
  }

  /** Keeps a borrowed object alive. */
  retain(ref: Ref): Ref {
    return this.own(cf().CFRetain(ref));
  }

  string(text: string): Ref {
    // CoreFoundation needs a buffer even for no characters, and an empty one has no address.
    return this.own(cf().CFStringCreateWithCharacters(0n, Buffer.from(`${text}\0`, "utf16le"), BigInt(text.length)));
  }

  number(value: number): Ref {
    return this.own(cf().CFNumberCreate(0n, BigInt(kCFNumberFloat64Type), Float64Array.of(value)));
  }

  data(bytes: Uint8Array): Ref {
    return this.own(cf().CFDataCreate(0n, bytes.slice(), BigInt(bytes.length)));
  }

  array(items: readonly Ref[]): Ref {
    const { CFArrayCreate, kCFTypeArrayCallBacks } = cf();
    return this.own(CFArrayCreate(0n, BigUint64Array.from(items), BigInt(items.length), kCFTypeArrayCallBacks));
  }

  dictionary(key: Ref, value: Ref): Ref {
    const { CFDictionaryCreate, kCFTypeDictionaryKeyCallBacks: keys, kCFTypeDictionaryValueCallBacks: values } = cf();
    return this.own(CFDictionaryCreate(0n, BigUint64Array.of(key), BigUint64Array.of(value), 1n, keys, values));
  }

  get disposed(): boolean {
    return !this.#refs;
  }

  [Symbol.dispose](): void {
    for (const ref of this.#refs ?? []) cf().CFRelease(ref);
    this.#refs = undefined;
  }
}

/** At most `limit` UTF-16 units of a CFString or NSString. */
export function readString(string: Ref, limit = Infinity): string {
  const length = string === 0n ? 0 : Math.min(Number(cf().CFStringGetLength(string)), limit);
  if (length === 0) return "";
  const units = Buffer.alloc(length * 2);
  cf().CFStringGetCharacters(string, BigInt64Array.of(0n, BigInt(length)), units);
  return units.toString("utf16le");
}

export function readData(data: Ref): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(Number(cf().CFDataGetLength(data)));
  if (bytes.length > 0) cf().CFDataGetBytes(data, BigInt64Array.of(0n, BigInt(bytes.length)), bytes);
  return bytes;
}

/** The items of a CFArray or NSArray, borrowed from it. */
export function readArray(array: Ref): Ref[] {
  const length = array === 0n ? 0 : Number(cf().CFArrayGetCount(array));
  return Array.from({ length }, (_, index) => cf().CFArrayGetValueAtIndex(array, BigInt(index)));
}

export interface DecodeOptions {
  maxStringLength?: number;
  /** Decodes the types that CoreFoundation does not define. */
  other?(ref: Ref, typeId: bigint): unknown;
}

/** A borrowed object as a plain value. A URL or a date becomes text, and an unknown type undefined. */
export function decode(ref: Ref, options: DecodeOptions = {}): unknown {
  if (ref === 0n) return undefined;
  const api = cf();
  const typeId = api.CFGetTypeID(ref);
  switch (typeId) {
    case api.CFStringGetTypeID():
      return readString(ref, options.maxStringLength);
    case api.CFBooleanGetTypeID():
      return api.CFBooleanGetValue(ref) !== 0;
    case api.CFNumberGetTypeID(): {
      const value = new Float64Array(1);
      api.CFNumberGetValue(ref, BigInt(kCFNumberFloat64Type), value);
      return value[0];
    }
    case api.CFArrayGetTypeID():
      return readArray(ref).map((item) => decode(item, options));
    case api.CFDictionaryGetTypeID(): {
      const count = Number(api.CFDictionaryGetCount(ref));
      const [keys, values] = [new BigUint64Array(count), new BigUint64Array(count)];
      api.CFDictionaryGetKeysAndValues(ref, keys, values);
      return Object.fromEntries([...keys].map((key, index) => [decode(key), decode(values[index]!, options)]));
    }
    case api.CFAttributedStringGetTypeID():
      return readString(api.CFAttributedStringGetString(ref), options.maxStringLength);
    case api.CFDateGetTypeID():
      return new Date(Date.UTC(2001, 0) + 1000 * api.CFDateGetAbsoluteTime(ref)).toJSON();
    case api.CFURLGetTypeID():
      return readString(api.CFURLGetString(ref));
    default:
      return options.other?.(ref, typeId);
  }
}

const MAX_SOURCES_PER_TURN = 256;

/** Runs what waits on this thread's run loop. Observers are silent and NSWorkspace goes stale without it. */
export function turnRunLoop(): void {
  const { CFRunLoopRunInMode, kCFRunLoopDefaultMode } = cf();
  for (let handled = 0; handled < MAX_SOURCES_PER_TURN; handled++) {
    if (CFRunLoopRunInMode(kCFRunLoopDefaultMode, 0, 1) !== kCFRunLoopRunHandledSource) return;
  }
}
