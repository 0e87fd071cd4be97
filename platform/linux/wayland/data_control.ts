import type { Host } from "../../platform.ts";
import { Descriptor } from "../bindings/descriptors.ts";
import type { Proxy } from "./bindings/client.ts";
import { type Selection, serve } from "./clipboard.ts";
import type { Compositor } from "./compositor.ts";

export const DATA_CONTROL_MANAGERS = ["ext_data_control_manager_v1", "zwlr_data_control_manager_v1"];

export function dataControl({ client, seat }: Compositor, managerName: string, host: Host): Selection {
  const manager = client.bind(managerName);
  const formats = new WeakMap<Proxy, string[]>();
  let selected: Proxy | undefined;
  const device = manager.create("get_data_device", seat).on({
    data_offer(offer: Proxy): void {
      formats.set(offer, []);
      offer.on({ offer: (format: string) => formats.get(offer)!.push(format) });
    },
    selection(offer: Proxy | undefined): void {
      selected?.destroy();
      selected = offer;
    },
    primary_selection: (offer: Proxy | undefined) => offer?.destroy(),
  });
  return {
    name: "data-control",

    async current(deadline): ReturnType<Selection["current"]> {
      await client.roundtrip(deadline);
      const offer = selected;
      return {
        formats: offer ? formats.get(offer)! : [],
        receive(format): Promise<Descriptor> {
          const { reader, writer } = Descriptor.pipe();
          using _ours = writer;
          offer!.send("receive", format, writer.fd);
          return Promise.resolve(reader);
        },
      };
    },

    offer(content, deadline): Promise<void> {
      const source = content && manager.create("create_data_source");
      if (source) {
        const awake = host.stayAwake();
        const lost = client.onClose(() => awake[Symbol.dispose]());
        source.on({
          send: (format: string, fd: number) => void serve(fd, content.get(format)),
          cancelled: () => [source, awake, lost].forEach((resource) => resource[Symbol.dispose]()),
        });
        for (const format of content.keys()) source.send("offer", format);
      }
      device.send("set_selection", source ?? null);
      return client.roundtrip(deadline);
    },
  };
}
