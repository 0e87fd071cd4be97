// door.c, through the TypeScript library. Usage: door.mjs LIBRARY EXECUTABLE
import process from "node:process";
import { createInterface } from "node:readline";

const { AgentDesktop } = await import(process.argv[2]);
const desktop = new AgentDesktop({ executable: process.argv[3] });
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
for await (const command of lines) {
  const args = JSON.parse((await lines.next()).value);
  const began = performance.now();
  const { error } = await desktop.request({ command, args });
  console.log(error ? `${error.code}: ${JSON.stringify(error.message)}` : performance.now() - began);
}
