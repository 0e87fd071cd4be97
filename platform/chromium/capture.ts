import { Buffer } from "node:buffer";
import type { Deadline } from "../deadline.ts";
import type { Picture } from "../display.ts";
import { decodePicture } from "../png.ts";
import { pageOf, type TabWindow, viewportFrame } from "./tab.ts";

/** The page alone, without the browser's toolbars. It works on a covered, background or headless tab. */
export async function captureTab(window: TabWindow, deadline: Deadline): Promise<Picture> {
  const page = await pageOf(window, deadline);
  const [{ data: base64 }, viewport, size] = await Promise.all([
    page.send<{ data: string }>("Page.captureScreenshot", { format: "png", optimizeForSpeed: true }, deadline),
    viewportFrame(window, deadline),
    page.world(deadline).then((world) => world.call(deadline, "viewport")),
  ]);
  const picture = await decodePicture(Buffer.from(base64, "base64"));
  if (viewport) {
    picture.frame = { space: "image", origin: viewport.origin, scale: viewport.scale * size.width / picture.width };
  }
  return picture;
}
