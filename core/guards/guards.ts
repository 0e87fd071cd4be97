import type { DesktopError } from "../../platform/errors.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Change } from "../actions/change.ts";
import type { ActionResult } from "../actions/result.ts";
import type { Call } from "../call.ts";
import type { Capability } from "../command.ts";

export interface Permit {
  begin(): Promise<{ finish(outcome: ActionResult | DesktopError): Promise<void> }>;
}

export class Guards {
  admit(_call: Call): Promise<void> {
    return Promise.resolve();
  }
  allows(_call: Call, _capability: Capability, _window?: WindowInfo): boolean {
    return true;
  }
  require(_call: Call, _capability: Capability, _window?: WindowInfo): void {}
  permit(_call: Call, _change: Change): Promise<Permit> {
    return Promise.resolve({ begin: () => Promise.resolve({ finish: () => Promise.resolve() }) });
  }
}
