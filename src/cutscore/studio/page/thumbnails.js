// Thumbnails load one at a time and never ahead of the preview, since each costs the decoding of some footage.

import { element, sleep } from "./dom.js";
import { isStarved } from "./player.js";

const loaded = new Set();
const waiting = [];
let isLoading = false;

export function thumbnail(key, { isUrgent = false } = {}) {
  const box = element("div", { class: "thumbnail" });
  if (loaded.has(key)) paint(box, key);
  else {
    waiting[isUrgent ? "unshift" : "push"]([box, key]);
    if (!isLoading) loadAll();
  }
  return box;
}

function paint(box, key) {
  loaded.add(key);
  box.style.backgroundImage = `url(previews/${key})`;
}

async function loadAll() {
  isLoading = true;
  await sleep(0); // Until the boxes are in the page.
  while (waiting.length) {
    while (isStarved()) await sleep(0.05);
    const [box, key] = waiting.shift();
    if (!box.isConnected) continue;
    // A file that cannot be decoded leaves its box blank; the preview says why.
    await element("img", { src: `previews/${key}` })
      .decode()
      .then(
        () => paint(box, key),
        () => {},
      );
  }
  isLoading = false;
}
