import { testJobs } from "./desk.ts";
import { fileJobs } from "./files.ts";
import { pictureJobs } from "./pictures.ts";
import { settingsJobs } from "./settings.ts";
import { writingJobs } from "./writing.ts";

const jobs = [...fileJobs, ...pictureJobs, ...settingsJobs, ...writingJobs];

testJobs("jobs on files, pictures, settings and writing, on a private desktop", jobs, { attended: false });
