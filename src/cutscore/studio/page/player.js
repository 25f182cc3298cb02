// The preview. The sound is the clock, and the picture, joined from pieces as they arrive, follows it.

import { $, once, setIcon, sleep } from "./dom.js";
import { tell } from "./notices.js";
import { get, state } from "./server.js";

const CODEC = 'video/mp4; codecs="avc1.42C01F"';
const [DUE_SECONDS, SAFE_SECONDS, AHEAD_SECONDS] = [1, 5, 20];
const JUMP_SECONDS = 0.3; // Less drift than this is made up by playing a little faster or slower.

const [video, audio] = [$("picture"), $("sound")];
let cut = null;
let feeding = new AbortController();
let seconds = 0;
let isCatchingUp = false;

/** Fires "time" while the position changes, and "pause". */
export const player = Object.assign(new EventTarget(), { isPlaying: false, load, seek, toggle });
export const frameNow = () => (cut ? Math.min(Math.floor(seconds * cut.rate + 0.01), cut.frames - 1) : 0);
const isBlank = () => !feeding.signal.aborted && (video.readyState < 2 || video.seeking);
/** Whether other work would now delay the preview. */
export const isStarved = () => isBlank() || (player.isPlaying && (audio.readyState < 3 || isCatchingUp));

function load(next) {
  const [old, pieces] = [cut, JSON.stringify(next?.pieces)];
  cut = next;
  if (!cut) {
    feeding.abort();
    return toggle(false);
  }
  if (seconds * cut.rate >= cut.frames) seconds = 0;
  if (cut.sound !== old?.sound) {
    audio.src = `previews/${cut.sound}`;
    audio.currentTime = seconds;
  }
  if (pieces !== JSON.stringify(old?.pieces) || feeding.signal.aborted) {
    feeding.abort();
    const mine = (feeding = new AbortController());
    feed(cut, mine.signal).catch((error) => mine.signal.aborted || fail(error.message));
  }
  player.dispatchEvent(new Event("time"));
}

/** To the middle of a frame, where no rounding can show its neighbour. */
function seek(frame) {
  seconds = (Math.max(Math.min(frame, cut.frames - 1), 0) + 0.5) / cut.rate;
  audio.currentTime = video.currentTime = seconds;
  player.dispatchEvent(new Event("time"));
}

function toggle(isPlaying = !player.isPlaying) {
  if (isPlaying === player.isPlaying) return;
  if (isPlaying && frameNow() >= cut.frames - 1) seek(0);
  if (isPlaying) $("audition").pause();
  player.isPlaying = isPlaying;
  setIcon($("play"), isPlaying ? "pause" : "play", isPlaying ? "Pause" : "Play");
  follow();
  if (!isPlaying && cut) {
    seek(frameNow());
    player.dispatchEvent(new Event("pause"));
  }
}

function fail(message) {
  feeding.abort();
  toggle(false);
  tell(`The preview cannot be played: ${message}`);
}

async function feed({ pieces, frames, rate }, signal) {
  if (!window.MediaSource?.isTypeSupported(CODEC)) throw new Error("this browser has no H.264 decoder");
  const source = new MediaSource();
  video.src = URL.createObjectURL(source);
  await once(source, "sourceopen");
  URL.revokeObjectURL(video.src);
  const buffer = source.addSourceBuffer(CODEC);
  source.duration = frames / rate;
  video.currentTime = seconds;
  const spans = pieces.map(({ start, key }, at) => ({
    key,
    from: start / rate,
    to: (pieces[at + 1]?.start ?? frames) / rate,
  }));
  // The browser drops old pieces as it sees fit, so it is asked each time.
  const isHeld = ({ from, to }, { buffered } = buffer) =>
    Array.from(buffered).some((_, at) => buffered.start(at) < (from + to) / 2 && (from + to) / 2 < buffered.end(at));

  while (!signal.aborted) {
    // A running task, or the making of the sound, needs the processor more than pieces that are not yet due.
    const ahead = state.busy || audio.readyState < 3 ? DUE_SECONDS : AHEAD_SECONDS;
    const wanted = spans.find((span) => span.to > seconds - 0.001 && span.from < seconds + ahead && !isHeld(span));
    isCatchingUp = wanted?.from < seconds + SAFE_SECONDS;
    if (wanted) {
      const bytes = await (await get(`previews/${wanted.key}`, { signal })).arrayBuffer();
      buffer.timestampOffset = wanted.from;
      buffer.appendBuffer(bytes);
      await once(buffer, "updateend");
    } else if (source.readyState === "open" && isHeld(spans.at(-1))) source.endOfStream();
    if (!wanted || !isHeld(wanted)) await sleep(0.05);
  }
}

function follow() {
  const isReady = [video, audio].every((media) => media.ended || (media.readyState >= 3 && !media.seeking));
  $("preparing").hidden = !(isBlank() || (player.isPlaying && !isReady));
  const shouldRun = player.isPlaying && isReady;
  for (const media of [audio, video]) {
    if (!shouldRun) media.pause();
    else if (media.paused && !media.ended) media.play().catch(() => {}); // Refused only if paused again at once.
  }
  if (!shouldRun) return;
  seconds = audio.currentTime;
  const lag = seconds - video.currentTime;
  if (Math.abs(lag) > JUMP_SECONDS) video.currentTime = seconds;
  else video.playbackRate = Math.abs(lag) < 0.02 ? 1 : 1 + Math.sign(lag) * 0.1;
  player.dispatchEvent(new Event("time"));
}

audio.onended = () => {
  seconds = audio.duration;
  toggle(false);
};
audio.onerror = () =>
  get(audio.src).then(
    () => fail("its sound cannot be read"),
    (error) => fail(error.message),
  );
video.onerror = () => fail(video.error.message);
video.onclick = $("play").onclick = () => toggle();
requestAnimationFrame(function everyFrame() {
  if (cut) follow();
  requestAnimationFrame(everyFrame);
});
