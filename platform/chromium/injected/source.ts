import { MAX_VALUE_CHARS } from "../../node.ts";
import { createDescriber } from "./describe.ts";
import { createDom, type Dom } from "./dom.ts";
import { createGuard, type Guard } from "./guard.ts";
import { createNames } from "./names.ts";
import { createOperator, type Operator } from "./operator.ts";
import { pack } from "./packing.ts";
import { createReader, type Reader } from "./reader.ts";
import { createRoles } from "./roles.ts";

/** What can be called in a frame. */
export type Agent = Reader & Operator & Guard & Pick<Dom, "nextChange" | "nodeOf" | "unseal">;

/** An expression whose value is a new `Agent`. */
export const AGENT_SOURCE = `(() => {
  const dom = (${createDom})();
  const roles = (${createRoles})(dom);
  const names = (${createNames})(dom, roles);
  const describer = (${createDescriber})(dom, roles, names, ${MAX_VALUE_CHARS});
  const reader = (${createReader})(dom, names, describer, ${pack});
  return { ...dom, ...reader, ...(${createOperator})(dom, roles, names, describer), ...(${createGuard})(dom) };
})()`;
