// The export dialog.

import { $, all, element } from "./dom.js";
import { announce, dismiss } from "./notices.js";
import { player } from "./player.js";
import { ask, choices, news, state } from "./server.js";

export function openExport() {
  player.toggle(false);
  dismiss();
  showExports();
  $("export").append($("notices")); // A dialog makes the rest of the page inert, progress and Cancel included.
  $("export").showModal();
}

function showExports() {
  const newest = $("exported-list").querySelector("a")?.textContent;
  const links = state.exported.map((name) =>
    element("a", { href: `exports/${encodeURIComponent(name)}`, download: "" }, name),
  );
  $("exported-list").replaceChildren(...links.map((link) => element("li", {}, link)));
  $("exported").hidden = !links.length;
  if ($("export").open && links.length && state.exported[0] !== newest) {
    links[0].focus();
    announce(`Exported ${state.exported[0]}`);
  }
  for (const button of all("[data-format]")) button.disabled = state.busy;
  document.querySelector("[data-format=mid]").hidden = state.view?.cut?.music.kind !== "score";
}

for (const button of all("[data-format]")) button.onclick = () => ask(`export/${button.dataset.format}`);
news.addEventListener("busy", () => all("[data-format]").forEach((button) => (button.disabled = true)));
news.addEventListener("idle", showExports);
$("exports-folder").textContent = choices.exports;
$("export").onclose = () => {
  dismiss();
  document.body.append($("notices"));
};
$("open-export").onclick = openExport;
