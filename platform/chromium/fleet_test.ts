import assert from "node:assert/strict";
import { Deadline } from "../deadline.ts";
import { Connection } from "./connection.ts";
import { Fleet } from "./fleet.ts";

Deno.test("a closed browser's tab does not stand for the next window with its id", async () => {
  const result = { targetInfos: [{ targetId: "A", type: "page", title: "Inbox", url: "about:blank" }] };
  const connection = new Connection({
    write: (text) => connection.receive(JSON.stringify({ id: JSON.parse(text).id, result })),
    close() {},
  });
  const window = { id: "w-1", kind: "window", title: "Inbox", pid: 7 };
  const fleet = new Fleet({ windows: { list: () => Promise.resolve([window]), geometry: {} } }, () => {});
  fleet.add({ connection, identity: { pid: 7, product: "Chrome" } });
  const deadline = Deadline.after(60_000);
  await fleet.windows({}, deadline);
  assert.equal(await fleet.listedId("w-1", deadline), "w-tab-a");
  connection.close();
  await connection.closed;
  assert.equal(await fleet.listedId("w-1", deadline), "w-1");
});
