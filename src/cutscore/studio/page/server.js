// The link to the studio's process. Addresses are relative, and so carry the token in the page's own.

import { sleep } from "./dom.js";
import { dismiss, showProgress, tell } from "./notices.js";

const GONE = "The studio has stopped. Your work is saved: run cutscore studio again to go on.";

export const state = { revision: -1, view: null, busy: false, exported: [] };
/** Fires "view" when the work has changed, "busy" when a task starts, and "idle" when it is over. */
export const news = new EventTarget();

let reported = 0;

export async function get(path, options) {
  const response = await fetch(path, options);
  if (response.ok) return response;
  const fault = await response.json().catch(() => ({ error: response.status === 403 ? GONE : response.statusText }));
  throw new Error(fault.error);
}

export const choices = await (await get("api/choices")).json();

export async function post(path, body) {
  try {
    const headers = { "Content-Type": "application/json" };
    take(await (await get(`api/${path}`, { method: "POST", headers, body: JSON.stringify(body) })).json());
  } catch (error) {
    tell(error instanceof TypeError ? GONE : error.message);
    news.dispatchEvent(new Event("idle"));
  }
}

let turn = Promise.resolve();

/** In turn, so that a key pressed twice acts on what its first press did. `body` is called only then. */
export function ask(path, body = () => ({})) {
  turn = turn.then(async () => {
    const made = body();
    if (!made) return;
    dismiss();
    await post(path, made);
  });
  return turn;
}

export const change = (name, fields) => ask("change", () => ({ do: name, ...fields }));

/** For a change that points at something by its place. `fields` returns nothing if there is nothing to do. */
export function changeAt(name, fields) {
  return ask("change", () => {
    const made = fields();
    return made && { do: name, revision: state.revision, ...made };
  });
}

function take({ revision, view, task, exported }) {
  if (revision < state.revision || task.number < reported) return; // Overtaken by a later answer.
  const isOver = task.number === reported;
  Object.assign(state, { exported, busy: task.busy && !isOver });
  if (view && revision > state.revision) {
    Object.assign(state, { revision, view });
    news.dispatchEvent(new Event("view"));
  }
  const stage = task.stopping ? "Stopping" : task.stage;
  showProgress("task", state.busy ? { stage, share: task.share, cancel: () => post("cancel") } : null);
  if (state.busy) news.dispatchEvent(new Event("busy"));
  else if (!isOver) {
    reported = task.number;
    tell(task.error, task.notes);
    news.dispatchEvent(new Event("idle"));
  }
}

export async function watch() {
  for (let misses = 0; misses < 3;) {
    let answer;
    try {
      answer = await (await get(`api/state?revision=${state.revision}&busy=${state.busy}`)).json();
    } catch {
      misses += 1;
      await sleep(0.5);
      continue;
    }
    misses = 0;
    take(answer);
  }
  showProgress("task", null);
  dismiss();
  tell(GONE);
}
