import { testJobs } from "./desk.ts";
import { documentJobs } from "./documents.ts";
import { fileJobs } from "./files.ts";
import { settingsJobs } from "./settings.ts";
import { toolJobs } from "./tools.ts";
import { writingJobs } from "./writing.ts";

/** These add a kind of step: clicks on rows, a choice that is out of view, keys for a canvas, a menu behind a dialog. */
const others = [...fileJobs, ...settingsJobs, ...writingJobs].filter(({ name }) =>
  /^(Xarchiver|Xfce|AbiWord|Pluma)/.test(name)
);

testJobs("jobs beside a person", [...documentJobs, ...toolJobs, ...others], { attended: true });
