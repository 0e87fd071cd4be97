import type { Deadline } from "../deadline.ts";
import { DesktopError, invalidArgs } from "../errors.ts";
import type { Plan } from "../plan.ts";
import type { WindowInfo } from "../windows.ts";
import { plainClick, planClick } from "./click.ts";
import { unlessRefused, untilDialog } from "./failures.ts";
import type { Owner } from "./world.ts";

/** How long after the click a page's script may take to ask for the chooser. */
const CHOOSER_PATIENCE_MS = 3000;

export async function planUpload(
  window: WindowInfo,
  element: Owner,
  files: readonly string[],
  deadline: Deadline,
): Promise<Plan> {
  const { world, id } = element;
  if (await world.call(deadline, "control", id) !== "file") {
    const click = await planClick(element, plainClick(window), deadline);
    return { label: "devtools.fileChooser", deliver: (within) => answerChooser(element, click, files, within) };
  }
  if (files.length > 1 && !await world.call(deadline, "takesSeveral", id)) throw takesOne();
  return {
    label: "devtools.setFileInputFiles",
    deliver: (within) => untilDialog(world.sendFor(id, "DOM.setFileInputFiles", { files }, within)),
  };
}

function takesOne(): DesktopError {
  return invalidArgs("This upload takes one file");
}

/** Most sites hide the input behind a button. The chooser that it opens is answered before anyone sees it. */
async function answerChooser(
  { world }: Owner,
  click: Plan,
  files: readonly string[],
  deadline: Deadline,
): Promise<void> {
  const opened = Promise.withResolvers<Record<string, unknown>>();
  using _listening = world.page.listen(({ method, params }) => {
    if (method === "Page.fileChooserOpened") opened.resolve(params);
  });
  await world.send("Page.setInterceptFileChooserDialog", { enabled: true }, deadline);
  try {
    await click.deliver(deadline);
    const { backendNodeId, mode } = await Promise.race([opened.promise, deadline.sleep(CHOOSER_PATIENCE_MS)]) ?? {};
    if (backendNodeId === undefined) {
      throw new DesktopError("ACTION_FAILED", "The element was clicked, and no file input asked for files", {
        delivery: "delivered_unverified",
      });
    }
    if (files.length > 1 && mode === "selectSingle") throw takesOne().with({ delivery: "delivered_unverified" });
    await untilDialog(world.send("DOM.setFileInputFiles", { files, backendNodeId }, deadline));
  } finally {
    world.page.connection.send("Page.setInterceptFileChooserDialog", { enabled: false }, world.sessionId)
      .catch(unlessRefused);
  }
}
