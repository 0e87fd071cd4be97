/** Checks the bindings against the macOS SDK's own signatures: PyObjC's `.fwinfo` files, in the folder MACOS_API_DIR. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as accessibility from "../../platform/macos/bindings/accessibility.ts";
import * as foundation from "../../platform/macos/bindings/core_foundation.ts";
import * as graphics from "../../platform/macos/bindings/core_graphics.ts";
import * as pasteboard from "../../platform/macos/bindings/pasteboard.ts";
import { type Json, REPOSITORY } from "../support/cli.ts";

const FOLDER = Deno.env.get("MACOS_API_DIR");

const BINDINGS = [
  ["CoreFoundation", foundation, foundation.cf],
  ["CoreGraphics", graphics, graphics.cg],
  ["HIServices", accessibility, accessibility.ax],
  ["HIServices", pasteboard, pasteboard.pasteboard],
] as const;

/** Not in the SDK, so each must be optional. */
const PRIVATE_FUNCTIONS = ["_AXUIElementGetWindow", "CGEventSetWindowLocation"];
/** A private field, and a macro with a cast, which the data leaves out. */
const UNLISTED_CONSTANTS = ["kCGSEventWindowIDField", "kCGAnyInputEventType"];
/** Names that AppKit, browsers and Notification Center use, and that HIServices has no constant for. */
// deno-fmt-ignore
const UNLISTED_NAMES = [
  "AXDateTimeArea", "AXEnhancedUserInterface", "AXFullScreen", "AXLandmarkForm", "AXLink", "AXManualAccessibility",
  "AXNotificationCenterAlert", "AXNotificationCenterAlertStack", "AXNotificationCenterBanner",
  "AXNotificationCenterBannerStack", "AXOpen", "AXRequired", "AXScrollToVisible", "AXTabButton", "AXWebArea",
  "AXZoomWindow",
];

/** Objective-C type encodings, and the FFI type of each. */
// deno-fmt-ignore
const SCALARS: Record<string, string> = {
  v: "void", B: "bool", Z: "u8", C: "u8", S: "u16", i: "i32", I: "u32", q: "i64", Q: "u64", f: "f32", d: "f64",
};

function definitions(framework: string): Json {
  return JSON.parse(Deno.readTextFileSync(join(FOLDER!, `${framework}.fwinfo`)).replace(/^\/\/.*$/gm, "")).definitions;
}

/** Whether a value of this encoding can be passed as this FFI type. */
function agrees(encoding: string, type: Json): boolean {
  if (encoding.startsWith("{")) {
    const members = [...encoding.replace(/\{\w+=|\}/g, "")].map((letter) => SCALARS[letter]);
    return String(members) === String(type.struct);
  }
  if (encoding === "^?") return type === "function";
  // An object, or an opaque handle.
  if (encoding === "@" || /^\^\{\w+=\}$/.test(encoding)) return type === "usize";
  if (encoding === "^v") return type === "usize" || type === "buffer";
  if (encoding.startsWith("^")) return type === "buffer" || type === "pointer";
  return SCALARS[encoding] === type;
}

function mismatches(name: string, declared: Json, actual: Json): string[] {
  const encodings = (actual.args ?? []).map(({ typestr }: Json) => typestr).filter((typestr: string) =>
    typestr !== "v"
  );
  // A header's empty parentheses are recorded as variadic.
  if (actual.variadic && encodings.length > 0) return [`${name} is variadic`];
  if (encodings.length !== declared.parameters.length) return [`${name} takes ${encodings.length} arguments`];
  const types = [declared.result, ...declared.parameters];
  return [actual.retval.typestr, ...encodings].flatMap((encoding, index) =>
    agrees(encoding, types[index]) ? [] : [`${name}: ${index ? `argument ${index}` : "the result"} is ${encoding}`]
  );
}

function check(name: string, fn: () => void): void {
  Deno.test({ name: FOLDER ? name : `${name} (skipped: MACOS_API_DIR is not set)`, ignore: !FOLDER, fn });
}

check("each C function and variable is bound with the SDK's types", () => {
  const found = BINDINGS.flatMap(([framework, , { declarations }]) => {
    const { functions, externs } = definitions(framework);
    return Object.entries<Json>(declarations).flatMap(([name, declared]) => {
      if (PRIVATE_FUNCTIONS.includes(name)) {
        return declared.optional && !functions[name] ? [] : [`${name} is misdeclared`];
      }
      if (!(declared.type ? externs : functions)[name]) return [`${name} is not in ${framework}`];
      if (!declared.type) return mismatches(name, declared, functions[name]);
      // A struct is used by its address.
      const { typestr } = externs[name];
      return agrees(typestr.startsWith("{") ? `^${typestr}` : typestr, declared.type) ? [] : [`${name} is ${typestr}`];
    });
  });
  const callback = definitions("HIServices").functions.AXObserverCreate.args[1].callable;
  assert.deepEqual([...found, ...mismatches("AXObserverCallback", accessibility.OBSERVER_CALLBACK, callback)], []);
});

check("the comparison catches a double for a float, and a flattened struct", () => {
  const { AXUIElementSetMessagingTimeout } = definitions("HIServices").functions;
  const { CGEventSetLocation } = definitions("CoreGraphics").functions;
  assert.equal(
    mismatches("", { parameters: ["usize", "f64"], result: "i32" }, AXUIElementSetMessagingTimeout).length,
    1,
  );
  assert.equal(mismatches("", { parameters: ["usize", "f64", "f64"], result: "void" }, CGEventSetLocation).length, 1);
});

check("each constant has the SDK's value", () => {
  const missing: string[] = [];
  for (const [framework, module] of BINDINGS) {
    const sdk = definitions(framework);
    for (const [name, value] of Object.entries(module).filter(([name]) => /^k[A-Z]/.test(name))) {
      const known = sdk.enum[name] ?? sdk.literals[name];
      if (known) assert.equal(value, known.value, name);
      else missing.push(name);
    }
  }
  assert.deepEqual(missing.sort(), UNLISTED_CONSTANTS.toSorted());
});

check("each attribute, role, action and notification name is the SDK's", () => {
  const known = new Set(Object.values<Json>(definitions("HIServices").literals).map(({ value }) => value));
  const folder = join(REPOSITORY, "platform/macos");
  const used = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts") && !path.startsWith("bindings"))
    .flatMap((path) => Deno.readTextFileSync(join(folder, path)).match(/(?<=")AX\w+(?=")|\bAX\w+(?=: ")/g) ?? []);
  assert.ok(used.length > 100);
  assert.deepEqual([...new Set(used)].filter((name) => !known.has(name)).sort(), UNLISTED_NAMES);
});
