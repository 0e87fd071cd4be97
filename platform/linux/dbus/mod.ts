export { BUS, Connection, PROPERTIES, type Target } from "./connection.ts";
export { connectToSessionBus, LazyConnection, sessionBus } from "./session.ts";
export * from "./types.ts";
