// The songs, best first, to hear, to pick and to refuse, and the taste that comes of that.

import { $, all, element, fill, iconButton, setIcon } from "../parts/dom.js";
import { on } from "../parts/news.js";
import { capitalised, clock } from "../parts/words.js";
import { isPlaying, toggle } from "../preview/player.js";
import { change, post, state, tell, waiting } from "../server.js";

const FEW_SONGS = 8; // More than this get a box to find one by name.

const audition = $("audition");
let heard = null;
let order = [];
let wantsSongs = false; // "My songs" was chosen before there were any.

const hasSongs = () => state.view.music.some(({ files }) => files) || Boolean(state.settings.library);

function showKind() {
  wantsSongs &&= !hasSongs();
  const isComposing = Boolean(state.settings.compose) && !wantsSongs;
  for (const choice of all("#music-kind input")) choice.checked = (choice.value === "score") === isComposing;
  $("composing").hidden = !isComposing;
  $("choosing").hidden = isComposing;
}

/** A new ranking waits while the mouse is over the list, or a click could land on a song that was not aimed at. */
function inOrder(songs) {
  const places = new Map(order.map((id, place) => [id, place]));
  const placeOf = ({ id }) => places.get(id) ?? order.length;
  const isAimedAt = matchMedia("(hover: hover)").matches && $("songs").matches(":hover");
  const sorted = isAimedAt ? songs.toSorted((a, b) => placeOf(a) - placeOf(b)) : songs;
  order = sorted.map(({ id }) => id);
  return sorted;
}

function showSongs() {
  if ($("music").hidden) return;
  const { songs } = state.view;
  // Every reason opens with the same sentence on the footage, which is worth reading once.
  const opening = songs[0]?.reason.split(/(?<=\. )/)[0] ?? "";
  const about = songs.every(({ reason }) => reason.startsWith(opening) && reason !== opening) ? opening : "";
  const [picked, words] = [waiting("song")?.song, $("song-filter").value.trim().toLowerCase()];
  const shown = inOrder(songs)
    .filter(
      ({ title, artist }) => songs.length <= FEW_SONGS || `${title} ${artist ?? ""}`.toLowerCase().includes(words),
    )
    .map((song) => ({
      ...song,
      reason: song.reason.slice(about.length),
      inUse: picked ? song.id === picked : song.inUse,
    }));
  fill($("songs"), shown, songElement);
  $("song-filter").hidden = songs.length <= FEW_SONGS;
  $("songs-about").textContent = songs.length
    ? about
    : hasSongs()
      ? "Your songs are ranked here, each with its reason, once the cut is made."
      : "Add the songs you like, and cutscore finds the one that suits.";
  showAudition();
}

function songElement({ id, title, artist, reason, seconds, start, inUse, isShort, isLiked, refusal }) {
  const listen = { class: "icon round", "data-key": `listen-${id}`, "data-song": id, "data-title": title };
  const use = {
    class: "use",
    "data-key": id,
    "aria-current": inUse,
    onclick: () => inUse || change("song", { song: id }),
  };
  const length = `${clock(seconds)}${isShort ? ", shorter than the length you set" : ""}`;
  return element(
    "li",
    { class: refusal ? "refused" : undefined },
    iconButton("play", `Listen to ${title}`, { ...listen, onclick: () => toggleAudition(id, start) }),
    element(
      "button",
      use,
      element("b", { class: "name" }, title),
      element("span", { class: "name quiet" }, [artist, length].filter(Boolean).join(" · ")),
      element("span", { class: "quiet" }, capitalised(reason.replace(/^This song is /, ""))),
    ),
    element(
      "span",
      { class: "opinions" },
      opinion("alike", "More like this", title, isLiked, `like-${id}`, () => change("like", { song: id, on: !isLiked })),
      opinion("ban", "Not this one", title, Boolean(refusal), `refuse-${id}`, () =>
        refusal ? change("forget", { verdict: refusal }) : change("refuse", { song: id }),
      ),
    ),
  );
}

function opinion(icon, words, title, isOn, key, onclick) {
  return iconButton(icon, `${words}: ${title}`, { title: words, "aria-pressed": isOn, "data-key": key, onclick });
}

function showTaste() {
  if ($("music").hidden) return;
  $("taste").hidden = !state.view.taste.length;
  fill($("verdicts"), state.view.taste.toReversed(), ({ id, title, opinion }) =>
    element(
      "li",
      {},
      element("span", { class: "name" }, title),
      element("span", { class: "quiet small" }, opinion),
      iconButton("close", `Forget ${title}`, { title: "Forget", onclick: () => change("forget", { verdict: id }) }),
    ),
  );
}

function toggleAudition(id, start) {
  if (heard === id && !audition.paused) return audition.pause();
  toggle(false);
  heard = id;
  audition.src = `api/songs/${id}/audio?from=${start}`;
  audition.play().catch(() => {}); // Refused if another was asked for first. A fault is told by `onerror`.
}

function showAudition() {
  for (const button of all("[data-song]")) {
    const isHeard = !audition.paused && heard === button.dataset.song;
    const label = `${isHeard ? "Stop" : "Listen to"} ${button.dataset.title}`;
    if (label !== button.ariaLabel) setIcon(button, isHeard ? "pause" : "play", label);
  }
}

on("state", showKind);
on("state shown", showSongs);
on("state shown", showTaste);
on("play shown", () => (isPlaying || $("music").hidden) && audition.pause());
$("songs").onpointerleave = () => setTimeout(showSongs);
$("song-filter").oninput = showSongs;
$("music-kind").onchange = async ({ target }) => {
  wantsSongs = target.value === "song";
  if (hasSongs()) await post("change", { do: "set", settings: { compose: !wantsSongs } });
  showKind();
};
audition.onplay = audition.onpause = audition.onemptied = showAudition;
audition.onerror = () => {
  audition.pause();
  tell("That song cannot be played.");
};
