// What the studio is doing, and what it has to say.

import { $, capitalised, element } from "./dom.js";

const doing = { upload: null, task: null };

/** `who` is "upload" or "task". `what` is { stage, share, cancel }, or null once it is over. */
export function showProgress(who, what) {
  doing[who] = what;
  const shown = doing.upload ?? doing.task;
  $("working").hidden = !shown;
  if (!shown) return;
  const stage = `${shown.stage}…`;
  if ($("stage-name").textContent !== stage) $("stage-name").textContent = stage; // Or it is read out again.
  if (shown.share) $("progress").value = shown.share;
  else $("progress").removeAttribute("value");
  $("cancel").onclick = shown.cancel;
}

/** Adds to what is being said. */
export function tell(error, notes = []) {
  if (!error && !notes.length) return;
  $("message").hidden = false;
  // A message that opens with a file's name keeps that name's spelling.
  if (error)
    $("message-text").append(element("p", { class: "error" }, /^[a-z]+ /.test(error) ? capitalised(error) : error));
  $("message-text").append(...notes.map((note) => element("p", {}, note)));
}

export function dismiss() {
  $("message").hidden = true;
  $("message-text").replaceChildren();
}

/** For screen readers alone. */
export function announce(text) {
  $("spoken").textContent = text;
}

$("dismiss").onclick = dismiss;
