/** The Objective-C classes. A message that a class does not have would crash a real process, so it is a fault. */
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import type { Json } from "../../../support/cli.ts";
import type { App } from "./app.ts";
import { APPS } from "./apps.ts";
import { DISPLAYS, type Mac } from "./mac.ts";
import { KIND, Remote } from "./protocol.ts";

/** Selectors by their types in Apple's headers, in objc.c's letters. */
const SIGNATURES = {
  "@": "alloc init path sharedWorkspace runningApplications frontmostApplication localizedName bundleIdentifier " +
    "bundleURL screens dictionary sharedApplication contentView",
  "@@": "valueForKey: URLWithString: URLForApplicationWithBundleIdentifier: fullPathForApplication: bundleWithPath: " +
    "imageRepWithData: labelWithString:",
  "@i": "runningApplicationWithProcessIdentifier:",
  "@q@": "representationUsingType:properties:",
  "@Rqqc": "initWithContentRect:styleMask:backing:defer:",
  "@dddd": "colorWithSRGBRed:green:blue:alpha:",
  "i": "processIdentifier",
  "q": "activationPolicy",
  "c": "terminate",
  "cq": "setActivationPolicy:",
  "v": "orderFrontRegardless display close sizeToFit",
  "v*q": "getValue:size:",
  "v@": "setBackgroundColor: addSubview: setBorderColor: setFillColor: setTextColor:",
  "vc": "setReleasedWhenClosed: setOpaque: setHasShadow: setHidesOnDeactivate: setIgnoresMouseEvents:",
  "vq": "setLevel: setSharingType: setCollectionBehavior: setBoxType: setTitlePosition:",
  "vd": "setBorderWidth: setCornerRadius:",
  "vR": "setFrame:",
};

export function signature(selector: string): string {
  const found = Object.entries(SIGNATURES).find(([, selectors]) => selectors.split(" ").includes(selector));
  if (!found) throw new Error(`No class has the selector ${selector}`);
  return found[0];
}

export class AppKit {
  readonly #objects: Json[] = [];
  /** What NSWorkspace last heard in each process, which is news only when that process turns its run loop. */
  readonly #heard = new Map<number, { turns: number; apps: App[]; frontmost?: App }>();
  /** The overlay's panels that are on screen, each with what was set on it. */
  readonly panels = new Set<Json>();

  constructor(private readonly mac: Mac) {}

  send(pid: number, turns: number, { id }: Json, selector: string, args: Json[]): Json {
    if (this.#heard.get(pid)?.turns !== turns) {
      this.#heard.set(pid, { turns, apps: [...this.mac.apps.values()], frontmost: this.mac.frontmost });
    }
    const method = this.#objects[id][selector];
    if (method === undefined) throw new Error(`Unrecognized selector ${selector}`);
    return typeof method === "function"
      ? method(...args.map((it) => it?.kind === KIND.object ? this.#objects[it.id] : it))
      : method;
  }

  #object(methods: Json): Remote {
    return new Remote(KIND.object, this.#objects.push(methods) - 1);
  }

  #rects(rects: Record<string, number[]>): Json {
    return { "valueForKey:": (key: string) => this.#object({ "getValue:size:": rects[key] }) };
  }

  /** An object that keeps the arguments of these setters in `set`. */
  #recorder(setters: string, more: (set: Json) => Json = () => ({})): Remote {
    const set: Json = {};
    const recorders = setters.split(" ").map((
      name,
    ) => [`set${name}:`, (...values: Json[]) => void (set[name] = values)]);
    return this.#object({ set, init: null, ...Object.fromEntries(recorders), ...more(set) });
  }

  #running(app: App | undefined): Remote | undefined {
    return app && this.#object({
      processIdentifier: app.pid,
      localizedName: app.name,
      bundleIdentifier: app.bundleId,
      bundleURL: this.#object({ path: app.bundlePath }),
      activationPolicy: app.policy,
      terminate: () => (app.quit(), true),
    });
  }

  #panel(): Remote {
    const setters = "ReleasedWhenClosed Opaque HasShadow HidesOnDeactivate IgnoresMouseEvents BackgroundColor Level " +
      "SharingType CollectionBehavior";
    return this.#recorder(setters, (set) => ({
      "initWithContentRect:styleMask:backing:defer:": (...values: number[]) => void (set.init = values),
      contentView: this.#object({ "addSubview:": (view: Json) => void (set.views ??= []).push(view.set) }),
      orderFrontRegardless: () => void this.panels.add(set),
      display: null,
      close: () => void this.panels.delete(set),
    }));
  }

  class(pid: number, name: string): Remote {
    const installed = (app?: string) => app && Object.hasOwn(APPS, app) ? `/Applications/${app}.app` : undefined;
    const classes: Record<string, () => Json> = {
      NSWorkspace: () => ({
        sharedWorkspace: this.#object({
          runningApplications: () => this.#heard.get(pid)!.apps.map((app) => this.#running(app)),
          frontmostApplication: () => this.#running(this.#heard.get(pid)!.frontmost),
          "fullPathForApplication:": installed,
          "URLForApplicationWithBundleIdentifier:": (id: string) => {
            const path = installed(Object.keys(APPS).find((app) => APPS[app]!.bundleId === id));
            return path && this.#object({ path });
          },
        }),
      }),
      NSRunningApplication: () => ({
        "runningApplicationWithProcessIdentifier:": (other: number) => this.#running(this.mac.apps.get(other)),
      }),
      NSBundle: () => ({
        "bundleWithPath:": (path: string) => this.#object({ bundleIdentifier: APPS[basename(path, ".app")]?.bundleId }),
      }),
      NSURL: () => ({ "URLWithString:": (url: string) => this.#object({ path: fileURLToPath(url) }) }),
      NSScreen: () => ({ screens: Object.values(DISPLAYS).map(({ cocoa }) => this.#object(this.#rects(cocoa))) }),
      NSDictionary: () => ({ dictionary: this.#object({}) }),
      // Here a TIFF is a PNG behind a TIFF's four-byte signature.
      NSBitmapImageRep: () => ({
        "imageRepWithData:": (tiff: Uint8Array) =>
          this.#object({
            "representationUsingType:properties:": (type: number) => type === 4 ? tiff.subarray(4) : null,
          }),
      }),
      NSApplication: () => ({ sharedApplication: this.#object({ "setActivationPolicy:": true }) }),
      NSColor: () => ({ "colorWithSRGBRed:green:blue:alpha:": (...rgba: number[]) => this.#object({ rgba }) }),
      NSPanel: () => ({ alloc: () => this.#panel() }),
      NSBox: () => ({
        alloc: () => this.#recorder("BoxType TitlePosition BorderWidth CornerRadius BorderColor FillColor Frame"),
      }),
      NSTextField: () => ({
        "labelWithString:": (text: string) =>
          this.#recorder("TextColor Frame", (set) => {
            set.text = text;
            return { sizeToFit: null, ...this.#rects({ frame: [0, 0, 7 * text.length, 16] }) };
          }),
      }),
    };
    return this.#object(classes[name]!());
  }
}
