// Joins the parts of the page, and shows either the welcome or the editor.

import { $, capitalised, clock, counted } from "./dom.js";
import "./files.js";
import "./keys.js";
import { announce } from "./notices.js";
import { player } from "./player.js";
import { ask, change, news, state, watch } from "./server.js";
import { filesIn } from "./sidebar.js";
import { timeline } from "./timeline.js";

function showWelcome({ footage, music, settings }) {
  $("no-footage").hidden = footage.length > 0;
  $("has-footage").hidden = !footage.length;
  $("ready-title").textContent = `${counted(filesIn(footage), "clip")}, ready to cut`;
  const songs = filesIn(music) > 1 ? `the best of your ${counted(filesIn(music), "song")}` : "your song";
  $("ready-text").textContent = settings.compose
    ? "cutscore finds the best moments and composes a score for them. To cut to your own music, drop songs here."
    : `cutscore finds the best moments and cuts them to ${songs}.`;
}

function showEditor(cut) {
  const summary = `${counted(cut.shots.length, "shot")} · ${cut.width}×${cut.height}`;
  $("editor").style.setProperty("--shape", cut.width / cut.height);
  $("total").textContent = clock(Math.round(cut.frames / cut.rate));
  $("summary").textContent =
    `${summary} · ${cut.music.kind === "score" ? capitalised(cut.music.name) : cut.music.name}`;
  announce(`The cut is ready: ${$("summary").textContent}`);
}

function showButtons() {
  for (const id of ["first-cut", "samples"]) $(id).disabled = state.busy;
}

news.addEventListener("view", () => {
  const { view } = state;
  const wasWelcome = $("welcome").contains(document.activeElement);
  $("welcome").hidden = Boolean(view.cut);
  $("editor").hidden = $("open-export").disabled = !view.cut;
  $("undo").disabled = !view.canUndo;
  $("redo").disabled = !view.canRedo;
  if (view.cut) showEditor(view.cut);
  else showWelcome(view);
  player.load(view.cut);
  timeline.show(view.cut);
  if (wasWelcome && view.cut) $("play").focus();
});
news.addEventListener("busy", showButtons);
news.addEventListener("idle", showButtons);

$("first-cut").onclick = () => change("cut");
$("samples").onclick = () => change("samples");
$("undo").onclick = () => ask("history/undo");
$("redo").onclick = () => ask("history/redo");
$("open-keys").onclick = () => $("keys").showModal();
$("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
};
watch();
