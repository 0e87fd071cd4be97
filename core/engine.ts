import type { Browser } from "../platform/browser.ts";
import { Deadline } from "../platform/deadline.ts";
import type { DesktopRecord, PrivateDesktops } from "../platform/desktops.ts";
import type { Platform } from "../platform/platform.ts";
import type { Call } from "./call.ts";
import type { Lifetime } from "./daemon/lifetime.ts";
import type { Element } from "./element.ts";
import type { Point } from "../platform/geometry.ts";
import type { WindowInfo } from "../platform/windows.ts";
import type { PrivateFolder } from "./private_folder.ts";

const CLOSE_LIMIT_MS = 3000;

export interface EngineParts {
  platform: Platform;
  browser: Browser;
  /** Only where the system can have them. */
  desktops: PrivateDesktops | undefined;
  /** The private desktop that this daemon was started for, and its record if it runs. */
  desktopName: string | undefined;
  desktop: DesktopRecord | undefined;
  stateRoot: PrivateFolder;
  userFolder: PrivateFolder;
  runtimeFolder: PrivateFolder;
  address: string;
  lifetime: Lifetime;
}

/** What a service may want to hear of. */
export interface Service {
  /** A change is about to be sent. It is not waited for. */
  onChange?(call: Call, where: { window?: WindowInfo; element?: Element; point?: Point }): void;
  onSessionEnd?(session: string): unknown;
  onPause?(): unknown;
  close?(): unknown;
}

/** All that lives as long as the daemon. */
export class Engine implements EngineParts {
  declare readonly platform: Platform;
  declare readonly browser: Browser;
  declare readonly desktops: PrivateDesktops | undefined;
  declare readonly desktopName: string | undefined;
  declare readonly desktop: DesktopRecord | undefined;
  declare readonly stateRoot: PrivateFolder;
  declare readonly userFolder: PrivateFolder;
  declare readonly runtimeFolder: PrivateFolder;
  declare readonly address: string;
  declare readonly lifetime: Lifetime;
  private closing?: Promise<void>;
  private readonly services = new Map<unknown, object>();

  constructor(parts: EngineParts) {
    Object.assign(this, parts);
  }

  /** Nobody is at this desktop, so the real pointer and keyboard are free to use. */
  get unattended(): boolean {
    return this.desktop !== undefined && !this.desktop.attended;
  }

  /** The one instance of a class that keeps state between calls, made on first use. */
  service<T extends object>(Class: new (engine: Engine) => T): T {
    if (!this.services.has(Class)) this.services.set(Class, new Class(this));
    return this.services.get(Class) as T;
  }

  /** Tells each service that exists. One's failure does not keep the news from the others. */
  async announce(tell: (service: Service) => unknown): Promise<void> {
    await Promise.allSettled([...this.services.values()].map(async (service) => await tell(service)));
  }

  /** Lets go of all that is held, and saves what must outlive the daemon. */
  async close(): Promise<void> {
    this.closing ??= this.announce((service) => service.close?.()).then(() => this.platform.close());
    await Deadline.after(CLOSE_LIMIT_MS).race(this.closing, "closing").catch(() => {});
  }
}
