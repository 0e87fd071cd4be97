/**
 * Chromium activates its window when the tab in front gets a mouse press or opens a dialog, and does not for a tab
 * behind. So our tabs open behind another, and a browser with no tab yet is first given this one.
 */
const COVER_PAGE = `<!doctype html><title>agent-desktop</title><body style="font: 1.2em system-ui; margin: 3em">
<p>An agent is working in the other tabs of this window.
<p>You can look at them. While this tab is in front, the agent's clicks leave your keyboard focus alone.`;

export const COVER_URL = `data:text/html,${encodeURIComponent(COVER_PAGE)}`;
