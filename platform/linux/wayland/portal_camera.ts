import { fileURLToPath } from "node:url";
import { Deadline } from "../../deadline.ts";
import type { Picture } from "../../display.ts";
import { hasCode } from "../../errors.ts";
import { decodePicture } from "../../png.ts";
import { sessionBus, Variant } from "../dbus/mod.ts";
import type { Camera } from "./camera.ts";
import { type Compositor, extentOf } from "./compositor.ts";
import { cutScreenArea, placed } from "./pictures.ts";
import { CONSENT_MS, consentPending, request } from "./portal.ts";

async function screenshot(): Promise<Picture> {
  const deadline = Deadline.after(CONSENT_MS);
  const options = { interactive: new Variant("b", false) };
  const call = { portal: "Screenshot", member: "Screenshot", signature: "s", args: [""], options };
  const results = await request(await sessionBus.get(deadline), call, deadline);
  // The portal makes a new file for the caller, often among the person's pictures.
  const path = fileURLToPath(results.get("uri")!.value as string);
  return decodePicture(await Deno.readFile(path).finally(() => Deno.remove(path)));
}

export function portalCamera(compositor: Compositor): Camera {
  let pending: Promise<Picture> | undefined;
  return {
    name: "portal-screenshot",
    windows: "uncovered windows",
    needsConsent: true,
    async output({ bounds }, deadline): Promise<Picture> {
      const extent = extentOf(await compositor.outputs(deadline));
      // The request outlives the call, since the person may take longer to consent than a call lasts.
      pending ??= screenshot().finally(() => pending = undefined);
      const picture = await deadline.within(deadline.remainingMs * 0.9).race(pending, "waiting for the portal")
        .catch((error) => Promise.reject(hasCode(error, "TIMEOUT") ? consentPending("screenshots") : error));
      return cutScreenArea(placed(picture, extent), bounds)!;
    },
  };
}
