/** The `browser` commands, on a short page and one of 5,000 elements. */
import { servePage } from "../../fixtures/serve.ts";
import { bigPage } from "../apps.ts";
import type { Stage } from "./timings.ts";

const FORM = '<button>Sign out</button><input type="file" aria-label="Attachment">';

export default async function ({ desktop, call, timings }: Stage): Promise<void> {
  const pages = {
    "/short": `<!DOCTYPE html><title>Short</title>${FORM}`,
    "/long": bigPage().replace("<h1>", `${FORM}<h1>`),
  };
  const { url: site } = desktop.own(servePage(desktop.path("unused.json"), pages));
  Deno.writeTextFileSync(desktop.path("note.txt"), "A note\n");
  desktop.defer(() => call("browser close"));
  const marker = { signed_in: "button:Sign out" };
  for (const [label, url] of [["a short page", `${site}short`], ["5,000 elements", `${site}long`]] as const) {
    await timings.add("browser open", { label, args: { url } });
    await timings.add("browser goto", { label, args: { url } });
    await timings.add("browser login-state", { label, args: marker });
    await timings.add("browser upload", { label, args: { ref_id: "*:Attachment", files: ["note.txt"] } });
    await timings.add("browser login", { label: `${label}, signed in already`, args: { url, ...marker } });
    await timings.add("browser tabs", { label: `${(await call("browser tabs")).tabs.length} tabs` });
  }
  await timings.add("browser close", { label: "one tab", before: () => call("browser open", { url: `${site}short` }) });
}
