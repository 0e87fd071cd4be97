/** Makes and checks the files that jobs work on. */
import assert from "node:assert/strict";
import { eventually } from "../../support/mod.ts";

const MAKE_PDF = `import cairo, sys
pdf = cairo.PDFSurface(sys.argv[1], 400, 300)
pen = cairo.Context(pdf)
for line in sys.argv[2:]:
    pen.move_to(40, 60); pen.show_text(line); pen.show_page()
pdf.finish()`;

export const writePdf = (desk, name, pages) =>
  desk.desktop.output("/usr/bin/python3", "-c", MAKE_PDF, desk.path(name), ...pages);

export const paint = (desk, name, colour) =>
  desk.desktop.output("convert", "-size", "200x100", `xc:${colour}`, "-strip", `png24:${desk.path(name)}`);

export const looksLike = (desk, name, expected) =>
  eventually(async () =>
    assert.equal(
      await desk.desktop.output("convert", desk.path(name), "-format", "%wx%h %[hex:p{1,1}]", "info:"),
      expected,
    )
  );
