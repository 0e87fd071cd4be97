import { daemonStart, daemonStatus, daemonStop, status, version } from "./status.ts";

export const systemCommands = [status, version, daemonStatus, daemonStart, daemonStop] as const;
