import { framework, library, REF } from "./library.ts";

export const kAXErrorSuccess = 0;
export const kAXErrorFailure = -25200;
export const kAXErrorIllegalArgument = -25201;
export const kAXErrorInvalidUIElement = -25202;
export const kAXErrorCannotComplete = -25204;
export const kAXErrorAttributeUnsupported = -25205;
export const kAXErrorActionUnsupported = -25206;
export const kAXErrorNotImplemented = -25208;
export const kAXErrorAPIDisabled = -25211;

export const kAXValueTypeCGPoint = 1;
export const kAXValueTypeCGSize = 2;
export const kAXValueTypeCFRange = 4;
export const kAXValueTypeAXError = 5;

export const kAXMenuItemModifierShift = 1;
export const kAXMenuItemModifierOption = 2;
export const kAXMenuItemModifierControl = 4;
export const kAXMenuItemModifierNoCommand = 8;

/** An AXObserverCallback: the observer, the element, the notification's name and the caller's own word. */
export const OBSERVER_CALLBACK = { parameters: [REF, REF, REF, REF], result: "void" } as const;

/** What sends a message to another app is `nonblocking`. The rest is answered inside this process. */
export const ax = library(framework("ApplicationServices"), {
  AXIsProcessTrusted: { parameters: [], result: "u8" },
  AXIsProcessTrustedWithOptions: { parameters: [REF], result: "u8" },
  kAXTrustedCheckOptionPrompt: { type: REF },
  AXUIElementGetTypeID: { parameters: [], result: "u64" },
  AXUIElementCreateApplication: { parameters: ["i32"], result: REF },
  AXUIElementGetPid: { parameters: [REF, "buffer"], result: "i32" },
  AXUIElementSetMessagingTimeout: { parameters: [REF, "f32"], result: "i32" },
  AXUIElementCopyMultipleAttributeValues: { parameters: [REF, REF, "u32", "buffer"], result: "i32", nonblocking: true },
  AXUIElementCopyAttributeValues: { parameters: [REF, REF, "i64", "i64", "buffer"], result: "i32", nonblocking: true },
  AXUIElementGetAttributeValueCount: { parameters: [REF, REF, "buffer"], result: "i32", nonblocking: true },
  AXUIElementIsAttributeSettable: { parameters: [REF, REF, "buffer"], result: "i32", nonblocking: true },
  AXUIElementSetAttributeValue: { parameters: [REF, REF, REF], result: "i32", nonblocking: true },
  AXUIElementCopyActionNames: { parameters: [REF, "buffer"], result: "i32", nonblocking: true },
  AXUIElementPerformAction: { parameters: [REF, REF], result: "i32", nonblocking: true },
  AXUIElementCopyElementAtPosition: { parameters: [REF, "f32", "f32", "buffer"], result: "i32", nonblocking: true },
  _AXUIElementGetWindow: { parameters: [REF, "buffer"], result: "i32", nonblocking: true, optional: true },
  AXValueGetTypeID: { parameters: [], result: "u64" },
  AXValueCreate: { parameters: ["u32", "buffer"], result: REF },
  AXValueGetType: { parameters: [REF], result: "u32" },
  AXValueGetValue: { parameters: [REF, "u32", "buffer"], result: "u8" },
  AXObserverCreate: { parameters: ["i32", "function", "buffer"], result: "i32" },
  AXObserverGetRunLoopSource: { parameters: [REF], result: REF },
  AXObserverAddNotification: { parameters: [REF, REF, REF, REF], result: "i32", nonblocking: true },
});
