import { testJobs } from "./desk.ts";
import { documentJobs } from "./documents.ts";
import { toolJobs } from "./tools.ts";

testJobs("jobs beside a person", [...documentJobs, ...toolJobs], { attended: true });
