import { sessionEnd, sessionGc, sessionList, sessionStart } from "./session.ts";
import { traceExport, traceShow } from "./trace.ts";

export const recordCommands = [sessionStart, sessionEnd, sessionList, sessionGc, traceShow, traceExport] as const;
