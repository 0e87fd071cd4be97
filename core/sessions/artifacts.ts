import { join } from "node:path";
import { Deadline } from "../../platform/deadline.ts";
import { replaceFile } from "../../platform/files.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Call } from "../call.ts";
import { shrunk } from "../pictures/paint.ts";
import { encodePng } from "../pictures/png.ts";
import { Sessions } from "./sessions.ts";

const LONGEST_SIDE = 1280;
const CAPTURE_LIMIT_MS = 3000;

/** In a session started with `--screenshots`, keeps a picture of the window as the action left it. */
export async function keepPicture(call: Call, window: WindowInfo): Promise<void> {
  const sessions = call.engine.service(Sessions);
  const session = sessions.current(call);
  if (session?.artifacts !== "full") return;
  try {
    call.require("screenshot", window);
    const picture = await call.platform.display.captureWindow(window, Deadline.after(CAPTURE_LIMIT_MS));
    const screenshot = `${Date.now()}-${Deno.pid}-${call.serial}.png`;
    const path = join(sessions.folderOf(session.session_id), "screenshots", screenshot);
    replaceFile(path, await encodePng(shrunk(picture, LONGEST_SIDE)));
    call.trace("action.artifacts", { screenshot });
  } catch {
    // The action has been sent, and its result stands whether or not the window could be captured.
    call.trace("action.artifacts", { skipped: true });
  }
}
