import { CGPoint, CGRect, framework, library, REF } from "./library.ts";

export const kCGWindowListOptionAll = 0;
export const kCGWindowListOptionOnScreenOnly = 1;
export const kCGWindowListExcludeDesktopElements = 16;
export const kCGNullWindowID = 0;
export const kCGNormalWindowLevel = 0;
export const kCGModalPanelWindowLevel = 8;
export const kCGPopUpMenuWindowLevel = 101;
export const kCGScreenSaverWindowLevel = 1000;

export const kCGHIDEventTap = 0;
export const kCGEventSourceStatePrivate = -1;
export const kCGEventSourceStateHIDSystemState = 1;
export const kCGAnyInputEventType = 0xffffffff;

export const kCGEventLeftMouseDown = 1;
export const kCGEventLeftMouseUp = 2;
export const kCGEventRightMouseDown = 3;
export const kCGEventRightMouseUp = 4;
export const kCGEventMouseMoved = 5;
export const kCGEventLeftMouseDragged = 6;
export const kCGEventRightMouseDragged = 7;
export const kCGEventOtherMouseDown = 25;
export const kCGEventOtherMouseUp = 26;
export const kCGEventOtherMouseDragged = 27;

export const kCGMouseButtonLeft = 0;
export const kCGMouseButtonRight = 1;
export const kCGMouseButtonCenter = 2;
export const kCGScrollEventUnitLine = 1;

export const kCGMouseEventClickState = 1;
export const kCGMouseEventWindowUnderMousePointer = 91;
export const kCGMouseEventWindowUnderMousePointerThatCanHandleThisEvent = 92;
/** Private. AppKit takes an event's `windowNumber` from this field. */
export const kCGSEventWindowIDField = 51;

export const kCGEventFlagMaskShift = 0x20000;
export const kCGEventFlagMaskControl = 0x40000;
export const kCGEventFlagMaskAlternate = 0x80000;
export const kCGEventFlagMaskCommand = 0x100000;
export const kCGEventFlagMaskNumericPad = 0x200000;
export const kCGEventFlagMaskSecondaryFn = 0x800000;

export const cg = library(framework("CoreGraphics"), {
  CGWindowListCopyWindowInfo: { parameters: ["u32", "u32"], result: REF },
  kCGWindowNumber: { type: REF },
  kCGWindowOwnerPID: { type: REF },
  kCGWindowLayer: { type: REF },
  kCGWindowBounds: { type: REF },
  kCGWindowName: { type: REF },
  kCGWindowAlpha: { type: REF },
  kCGWindowIsOnscreen: { type: REF },
  CGSessionCopyCurrentDictionary: { parameters: [], result: REF },
  CGPreflightScreenCaptureAccess: { parameters: [], result: "bool" },
  CGRequestScreenCaptureAccess: { parameters: [], result: "bool" },

  CGMainDisplayID: { parameters: [], result: "u32" },
  CGGetActiveDisplayList: { parameters: ["u32", "buffer", "buffer"], result: "i32" },
  CGDisplayBounds: { parameters: ["u32"], result: CGRect },
  CGDisplayCopyDisplayMode: { parameters: ["u32"], result: REF },
  CGDisplayModeGetWidth: { parameters: [REF], result: "u64" },
  CGDisplayModeGetPixelWidth: { parameters: [REF], result: "u64" },

  CGEventSourceCreate: { parameters: ["i32"], result: REF },
  CGEventSourceSetLocalEventsSuppressionInterval: { parameters: [REF, "f64"], result: "void" },
  CGEventSourceSecondsSinceLastEventType: { parameters: ["i32", "u32"], result: "f64" },
  CGEventSourceButtonState: { parameters: ["i32", "u32"], result: "bool" },
  CGEventSourceFlagsState: { parameters: ["i32"], result: "u64" },
  CGEventCreate: { parameters: [REF], result: REF },
  CGEventCreateKeyboardEvent: { parameters: [REF, "u16", "bool"], result: REF },
  CGEventCreateMouseEvent: { parameters: [REF, "u32", CGPoint, "u32"], result: REF },
  CGEventCreateScrollWheelEvent2: { parameters: [REF, "u32", "u32", "i32", "i32", "i32"], result: REF },
  CGEventKeyboardSetUnicodeString: { parameters: [REF, "u64", "buffer"], result: "void" },
  CGEventGetLocation: { parameters: [REF], result: CGPoint },
  CGEventSetLocation: { parameters: [REF, CGPoint], result: "void" },
  CGEventSetWindowLocation: { parameters: [REF, CGPoint], result: "void", optional: true },
  CGEventSetFlags: { parameters: [REF, "u64"], result: "void" },
  CGEventSetIntegerValueField: { parameters: [REF, "u32", "i64"], result: "void" },
  CGEventPost: { parameters: ["u32", REF], result: "void" },
  CGEventPostToPid: { parameters: ["i32", REF], result: "void" },
});
