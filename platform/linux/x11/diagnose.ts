import type { Deadline } from "../../deadline.ts";
import { failedCheck } from "../../findings.ts";
import type { Finding } from "../../platform.ts";
import { xkbcommon } from "../keyboard/bindings/xkbcommon.ts";
import { Extension } from "./bindings/extensions.ts";
import type { Server } from "./server.ts";
import { windowListOf } from "./window_list.ts";

const EXTENSIONS_FOR: Readonly<Record<string, readonly string[]>> = {
  "input": [Extension.xtest, Extension.xkb],
  "borrowing the focus": [Extension.xinput, Extension.saver],
  "capture of covered windows": [Extension.composite, Extension.damage],
};

export async function diagnose(server: Server, deadline: Deadline): Promise<Finding[]> {
  const findings = await server.use(deadline, "asking the X server", async (x): Promise<Finding[]> => {
    const { hasManager } = await windowListOf(x).read();
    return [
      { check: "display", ok: true, detail: `X11 on ${Deno.env.get("DISPLAY")}` },
      hasManager ? { check: "window manager", ok: true, detail: "It follows EWMH" } : {
        check: "window manager",
        ok: false,
        detail: "None is running, so windows cannot be minimized or maximized",
        suggestion: "Start one, such as openbox",
      },
      ...Object.entries(EXTENSIONS_FOR).map(([check, needed]): Finding => {
        const missing = needed.filter((name) => !x.extensions.has(name)).join(" and ");
        if (!missing) return { check, ok: true, detail: `Through ${needed.join(" and ")}` };
        return {
          check,
          ok: false,
          detail: `The X server lacks ${missing}`,
          suggestion: `Start it with ${missing} enabled`,
        };
      }),
    ];
  }).catch((thrown) => [failedCheck("display", thrown)]);
  try {
    xkbcommon();
    return findings;
  } catch (thrown) {
    return [...findings, failedCheck("keyboard", thrown)];
  }
}
