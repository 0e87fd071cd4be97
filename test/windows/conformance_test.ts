import { conformance } from "../conformance/mod.ts";
import { Session, UNDER_WINE } from "./rig.ts";

conformance({
  name: UNDER_WINE ? "Win32 under Wine" : "Windows",
  async start() {
    const session = new Session();
    const { statePath } = await session.fixture();
    return { cli: session.cli, app: "fixture", statePath, [Symbol.asyncDispose]: () => session[Symbol.asyncDispose]() };
  },
  lacks: UNDER_WINE ? { menu: "Wine keeps a menu inside its own process" } : {},
});
