import { batch } from "./batch.ts";
import { verify } from "./verify.ts";
import { wait } from "./wait.ts";

export const flowCommands = [wait, verify, batch] as const;
