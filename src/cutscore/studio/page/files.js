// Picking and dropping files, and sending them to the studio.

import { $, counted } from "./dom.js";
import { dismiss, showProgress, tell } from "./notices.js";
import { change, choices } from "./server.js";

const MOST_NOTES = 5;
const SUFFIXES = Object.entries(choices.suffixes).map(([role, suffix]) => [role, new RegExp(`\\.(${suffix})$`, "i")]);

const roleOf = (file) => SUFFIXES.find(([, suffix]) => suffix.test(file.name))?.[0];
const pathOf = (file) => file.path || file.webkitRelativePath || file.name;

let turn = Promise.resolve();

/** `role` is what the files were picked as. Without it, each one's suffix decides. */
function add(files, role) {
  turn = turn.then(() => sendAll(files, role));
}

async function sendAll(files, role) {
  dismiss();
  const visible = files.filter((file) => !/(^|\/)\./.test(pathOf(file)));
  const usable = visible.filter((file) => role || roleOf(file));
  if (!usable.length) return tell("There is no clip, photo or song among those files.");
  if (usable.length > choices.mostUploads) {
    return tell(
      `That is past the limit of ${counted(choices.mostUploads, "file")} at one go. Start the studio with their folder instead.`,
    );
  }
  usable.sort((a, b) => pathOf(a).localeCompare(pathOf(b), "en", { numeric: true }));
  const [names, faults, stop] = [{ footage: [], music: [] }, [], new AbortController()];
  const total = usable.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  for (const [at, file] of usable.entries()) {
    const stage = `Copying ${at + 1} of ${usable.length}`;
    const report = (bytes) =>
      showProgress("upload", { stage, share: (done + bytes) / total, cancel: () => stop.abort() });
    const its = role ?? roleOf(file);
    report(0);
    await send(file, its, report, stop.signal).then(
      (name) => names[its].push(name),
      (fault) => faults.push(fault),
    );
    if (stop.signal.aborted) break;
    done += file.size;
  }
  if (names.footage.length || names.music.length) await change("add", names); // After a cancel too: they are copied.
  showProgress("upload", null);
  const skipped = visible.length - usable.length;
  if (faults.length > MOST_NOTES)
    faults.splice(MOST_NOTES, Infinity, `${faults.length - MOST_NOTES} more were not copied.`);
  tell(null, skipped ? [...faults, `Left out ${counted(skipped, "file")} of other kinds.`] : faults);
}

/** Not `fetch`, which reports no progress in sending. */
function send(file, role, report, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const query = new URLSearchParams({ name: file.name, modified: Math.max(file.lastModified / 1000, 0) });
    request.open("PUT", `api/uploads/${role}?${query}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded }) => report(loaded);
    request.onloadend = () => {
      if (request.status === 200) resolve(request.response.name);
      else
        reject(
          request.response?.error ??
            `${file.name}: ${signal.aborted ? "copying was cancelled" : "could not be copied"}`,
        );
    };
    signal.onabort = () => request.abort();
    request.send(file);
  });
}

async function filesUnder(entry) {
  if (entry.isFile) return [Object.assign(await new Promise(entry.file.bind(entry)), { path: entry.fullPath })];
  const [reader, files] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length;) {
    files.push(...(await Promise.all(batch.map(filesUnder))).flat());
  }
  return files;
}

document.addEventListener("click", ({ target }) => {
  const picker = target.closest("[data-pick]");
  if (picker) $(`pick-${picker.dataset.pick}`).click();
});
for (const [id, role] of [["pick-footage", "footage"], ["pick-music", "music"], ["pick-footage-folder"]]) {
  $(id).onchange = ({ target }) => {
    add([...target.files], role);
    target.value = "";
  };
}

window.ondragover = (event) => {
  event.preventDefault();
  $("dropping").hidden = !event.dataTransfer.types.includes("Files");
};
window.ondragleave = ({ relatedTarget }) => relatedTarget || ($("dropping").hidden = true);
window.ondrop = async (event) => {
  event.preventDefault();
  $("dropping").hidden = true;
  const dropped = [...event.dataTransfer.items]
    .filter(({ kind }) => kind === "file")
    .map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesUnder(entry) : item.getAsFile();
    });
  if (!dropped.length) return;
  await Promise.all(dropped).then(
    (files) => add(files.flat()),
    (error) => tell(`The folder cannot be read: ${error.message}`),
  );
};
