import { html } from "hono/html";
import type { Picture } from "../../../platform/display.ts";
import type { Rect } from "../../../platform/geometry.ts";
import { encodePng } from "../../pictures/png.ts";

export interface Figure {
  caption: string;
  picture: Picture;
  notes: { tag: string; description: string; box: Rect<"image"> }[];
}

async function figure({ caption, picture, notes }: Figure): Promise<unknown> {
  const source = `data:image/png;base64,${(await encodePng(picture)).toString("base64")}`;
  const boxes = notes.map(({ tag, description, box: { x, y, width, height } }) =>
    html`
      <div class="box" title="${description}"
        style="left:${x}px;top:${y}px;width:${width}px;height:${height}px"><b>${tag}</b></div>
    `
  );
  const legend = notes.map(({ tag, description }) => html`<li><b>${tag}</b> ${description}</li>`);
  return html`
    <h2>${caption}</h2>
    <div class="picture"><img alt="${caption}" src="${source}">${boxes}</div>
    <ul>${legend}</ul>
  `;
}

/** One file that needs nothing else and runs no script. `html` escapes all that comes from the app. */
export async function debugPage(title: string, figures: readonly Figure[], warning?: string): Promise<string> {
  return String(
    await html`<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${title}</title>
<style>
body { font: 14px system-ui, sans-serif; margin: 24px; }
.picture { position: relative; width: max-content; outline: 1px solid #888; }
.picture img { display: block; }
.box { position: absolute; outline: 1px solid #c81432; }
.box:hover { background: #c8143233; }
.box b { position: absolute; right: 0; padding: 0 2px; font-size: 10px; color: #fff; background: #c81432; }
ul { columns: 300px; padding: 0; list-style: none; }
</style>
<h1>${title}</h1>
<p>${warning}</p>
${await Promise.all(figures.map(figure))}`,
  );
}
