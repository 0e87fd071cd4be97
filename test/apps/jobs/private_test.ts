import { testJobs } from "./desk.ts";
import { documentJobs } from "./documents.ts";
import { toolJobs } from "./tools.ts";

testJobs("jobs on a private desktop", [...documentJobs, ...toolJobs], { attended: false });
