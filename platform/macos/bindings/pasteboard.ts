import { framework, library, REF } from "./library.ts";

export const kPasteboardClipboard = "com.apple.pasteboard.clipboard";

/** NSPasteboard's C face. Its results are owned rather than autoreleased, so a slow owner can be awaited off this thread. */
export const pasteboard = library(framework("ApplicationServices"), {
  PasteboardCreate: { parameters: [REF, "buffer"], result: "i32" },
  PasteboardSynchronize: { parameters: [REF], result: "u32" },
  PasteboardClear: { parameters: [REF], result: "i32" },
  PasteboardGetItemCount: { parameters: [REF, "buffer"], result: "i32" },
  PasteboardGetItemIdentifier: { parameters: [REF, "i64", "buffer"], result: "i32" },
  PasteboardCopyItemFlavors: { parameters: [REF, REF, "buffer"], result: "i32" },
  PasteboardCopyItemFlavorData: { parameters: [REF, REF, REF, "buffer"], result: "i32", nonblocking: true },
  PasteboardPutItemFlavor: { parameters: [REF, REF, REF, REF, "u32"], result: "i32" },
});
