import type { Visit } from "../browser.ts";
import { Deadline } from "../deadline.ts";
import { DesktopError, ignoring } from "../errors.ts";
import { isDialogOpen, unlessRefused, whenGone } from "./failures.ts";
import type { Guarded } from "./injected/types.ts";
import type { Instance } from "./instance.ts";
import type { Page } from "./page.ts";

/** A hung page never answers, and navigating is the way out of it. */
const SETUP_PATIENCE_MS = 5000;

export async function navigate(page: Page, url: string, deadline: Deadline): Promise<Omit<Visit, "tab">> {
  // Time is kept back for reporting on a page that never finishes.
  const patience = deadline.within(deadline.remainingMs * 0.8);
  // A new tab's process can crash when a navigation overtakes the calls that set it up.
  await patience.within(SETUP_PATIENCE_MS).race(page.prepared, "setting the tab up").catch(ignoring("TIMEOUT"));
  page.crashed = false;
  try {
    const { errorText, isDownload } = await page.send<{ errorText?: string; isDownload?: boolean }>(
      "Page.navigate",
      { url },
      patience,
    );
    if (isDownload) return { loaded: false, warning: "The address is a download, so the tab stays where it was" };
    // An error status with an empty body is still the server's answer.
    if (errorText && errorText !== "net::ERR_HTTP_RESPONSE_CODE_FAILURE") {
      throw new DesktopError("ACTION_FAILED", `The page did not load: ${errorText}`, {
        details: { kind: "navigation_failed" },
        delivery: "delivered_unverified",
      });
    }
    if (!await page.loaded(patience)) return { loaded: false };
    const httpStatus = await page.world(patience).then((world) => world.call(patience, "httpStatus"))
      .catch(whenGone(undefined));
    return { loaded: true, httpStatus };
  } catch (thrown) {
    if (!isDialogOpen(thrown)) ignoring("TIMEOUT")(thrown);
    return { loaded: false };
  }
}

/** Opens a link's tab behind, since the browser would activate its window. It does not wait for the page. */
export async function openLink(instance: Instance, { url, referrer }: NonNullable<Guarded["link"]>): Promise<void> {
  const deadline = Deadline.after(2 * SETUP_PATIENCE_MS);
  const page = await instance.page(await instance.openTab(false, deadline), deadline);
  await deadline.race(page.prepared, "setting the tab up");
  // Going there by script keeps another site's SameSite=Strict cookies back, as following a link does.
  const [method, params] = referrer
    ? ["Page.navigate", { url, referrer, transitionType: "link" }]
    : ["Runtime.evaluate", { expression: `location.replace(${JSON.stringify(url)})` }];
  page.connection.send(method, params, page.sessionId).catch(unlessRefused);
}
