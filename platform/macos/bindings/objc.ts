import { Owner, turnRunLoop } from "./core_foundation.ts";
import { CGRect, cString, framework, library, REF, type Ref } from "./library.ts";

export const NSApplicationActivationPolicyRegular = 0n;
export const NSApplicationActivationPolicyAccessory = 1n;
export const NSBitmapImageFileTypePNG = 4n;
export const NSWindowStyleMaskNonactivatingPanel = 1n << 7n;
export const NSBackingStoreBuffered = 2n;
export const NSWindowSharingNone = 0n;
export const NSWindowCollectionBehaviorCanJoinAllSpaces = 1n << 0n;
export const NSWindowCollectionBehaviorIgnoresCycle = 1n << 6n;
export const NSWindowCollectionBehaviorFullScreenAuxiliary = 1n << 8n;
export const NSBoxCustom = 4n;
export const NSNoTitle = 0n;

const BOOL = "i8";

/** Each method's result, then its arguments. None returns a struct, which x64 would send through another function. */
const METHODS = {
  "alloc": [REF],
  "init": [REF],
  "valueForKey:": [REF, REF],
  "getValue:size:": ["void", "buffer", "u64"],
  // NSURL
  "URLWithString:": [REF, REF],
  "path": [REF],
  // NSWorkspace
  "sharedWorkspace": [REF],
  "runningApplications": [REF],
  "frontmostApplication": [REF],
  "URLForApplicationWithBundleIdentifier:": [REF, REF],
  "fullPathForApplication:": [REF, REF],
  // NSRunningApplication and NSBundle
  "runningApplicationWithProcessIdentifier:": [REF, "i32"],
  "bundleWithPath:": [REF, REF],
  "processIdentifier": ["i32"],
  "localizedName": [REF],
  "bundleIdentifier": [REF],
  "bundleURL": [REF],
  "activationPolicy": ["i64"],
  "terminate": [BOOL],
  // NSScreen
  "screens": [REF],
  // NSBitmapImageRep and NSDictionary
  "imageRepWithData:": [REF, REF],
  "representationUsingType:properties:": [REF, "u64", REF],
  "dictionary": [REF],
  // NSApplication and NSPanel
  "sharedApplication": [REF],
  "setActivationPolicy:": [BOOL, "i64"],
  "initWithContentRect:styleMask:backing:defer:": [REF, CGRect, "u64", "u64", BOOL],
  "setReleasedWhenClosed:": ["void", BOOL],
  "setOpaque:": ["void", BOOL],
  "setHasShadow:": ["void", BOOL],
  "setHidesOnDeactivate:": ["void", BOOL],
  "setIgnoresMouseEvents:": ["void", BOOL],
  "setBackgroundColor:": ["void", REF],
  "setLevel:": ["void", "i64"],
  "setSharingType:": ["void", "u64"],
  "setCollectionBehavior:": ["void", "u64"],
  "contentView": [REF],
  "orderFrontRegardless": ["void"],
  "display": ["void"],
  "close": ["void"],
  // NSView, NSBox, NSTextField and NSColor
  "addSubview:": ["void", REF],
  "setFrame:": ["void", CGRect],
  "setBoxType:": ["void", "u64"],
  "setTitlePosition:": ["void", "u64"],
  "setBorderWidth:": ["void", "f64"],
  "setCornerRadius:": ["void", "f64"],
  "setBorderColor:": ["void", REF],
  "setFillColor:": ["void", REF],
  "labelWithString:": [REF, REF],
  "setTextColor:": ["void", REF],
  "sizeToFit": ["void"],
  "colorWithSRGBRed:green:blue:alpha:": [REF, "f64", "f64", "f64", "f64"],
} as const;

type Selector = keyof typeof METHODS;
type Arguments<S extends Selector> = (typeof METHODS)[S] extends
  readonly [unknown, ...infer Types extends readonly Deno.NativeType[]] ? Deno.ToNativeParameterTypes<Types> : never;
type Result<S extends Selector> = Deno.FromNativeResultType<(typeof METHODS)[S][0]>;

const RUNTIME = "/usr/lib/libobjc.A.dylib";

export const objc = library(RUNTIME, {
  objc_getClass: { parameters: ["buffer"], result: REF },
  sel_registerName: { parameters: ["buffer"], result: REF },
  objc_autoreleasePoolPush: { parameters: [], result: REF },
  objc_autoreleasePoolPop: { parameters: [REF], result: "void" },
});

// Apple silicon passes variadic arguments on the stack, so objc_msgSend is bound once for each exact signature.
const methods = library(
  RUNTIME,
  Object.fromEntries(
    Object.entries(METHODS).map(([selector, [result, ...types]]): [string, Deno.ForeignFunction] => [
      selector,
      { name: "objc_msgSend", parameters: [REF, REF, ...types], result },
    ]),
  ),
);

export const appKit = library(framework("AppKit"), { NSAppKitVersionNumber: { type: "f64" } });

const selectors = new Map<Selector, Ref>();

/** Sends a message to an object, or to the class of that name. Call it inside an `AutoreleasePool`. */
export function send<S extends Selector>(receiver: Ref | `NS${string}`, selector: S, ...args: Arguments<S>): Result<S> {
  if (!selectors.has(selector)) selectors.set(selector, objc().sel_registerName(cString(selector)));
  const target = typeof receiver === "string" ? objc().objc_getClass(cString(receiver)) : receiver;
  const method = methods()[selector] as (...values: unknown[]) => Result<S>;
  return method(target, selectors.get(selector), ...args as unknown[]);
}

/** Also frees what AppKit autoreleases meanwhile. Pools nest by thread, so one must never be held across an `await`. */
export class AutoreleasePool extends Owner {
  readonly #token: Ref;

  constructor() {
    super();
    appKit();
    this.#token = objc().objc_autoreleasePoolPush();
  }

  override [Symbol.dispose](): void {
    super[Symbol.dispose]();
    objc().objc_autoreleasePoolPop(this.#token);
  }
}

/** Lets AppKit and the observers catch up with what has happened. */
export function pump(): void {
  using _pool = new AutoreleasePool();
  turnRunLoop();
}

/** An NSRect property as x, y, width and height, with y counted upwards. Key-value coding boxes the struct. */
export function rectProperty(pool: AutoreleasePool, object: Ref, key: string): [number, number, number, number] {
  const rect = new Float64Array(4);
  send(send(object, "valueForKey:", pool.string(key)), "getValue:size:", rect, BigInt(rect.byteLength));
  return [rect[0]!, rect[1]!, rect[2]!, rect[3]!];
}
