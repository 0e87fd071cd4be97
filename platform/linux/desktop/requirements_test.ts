import assert from "node:assert/strict";
import { diagnose } from "./requirements.ts";

Deno.test("a data folder that cannot be read, as another user's under sudo, is passed over", () => {
  const { detail } = diagnose({ PATH: "/nowhere", XDG_DATA_DIRS: import.meta.filename });
  assert.match(detail, /^A private desktop needs Xvfb, .*at-spi-bus-launcher/);
});
