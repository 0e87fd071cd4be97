import { Buffer } from "node:buffer";
import { decode } from "fast-png";
import type { Deadline } from "../deadline.ts";
import type { Picture } from "../display.ts";
import { pageOf, type TabWindow, viewportFrame } from "./tab.ts";

/** The page alone, without the browser's toolbars. It works on a covered, background or headless tab. */
export async function captureTab(window: TabWindow, deadline: Deadline): Promise<Picture> {
  const page = await pageOf(window, deadline);
  const [{ data: base64 }, viewport, size] = await Promise.all([
    page.send<{ data: string }>("Page.captureScreenshot", { format: "png", optimizeForSpeed: true }, deadline),
    viewportFrame(window, deadline),
    page.world(deadline).then((world) => world.call(deadline, "viewport")),
  ]);
  const { width, height, channels, data } = decode(Buffer.from(base64, "base64"));
  const pixels = new Uint8Array(width * height * 4);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let channel = 0; channel < 3; channel++) pixels[pixel * 4 + channel] = data[pixel * channels + channel]!;
  }
  const picture: Picture = { width, height, order: "rgba", pixels };
  if (viewport) picture.frame = { space: "image", origin: viewport.origin, scale: viewport.scale * size.width / width };
  return picture;
}
