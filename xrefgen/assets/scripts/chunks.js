// Loads the site's data. It comes in scripts, because a page opened from file:// may fetch nothing else.

import { root, site } from "./site.js";

// Enough for the pages around the current one, while a search through every file still runs in bounded memory.
const KEPT_SCRIPTS = 48;
const KEPT_CHUNKS = 96;
const [BIT, LAST_LOW, FIRST_HIGH, LAST_HIGH] = [0x4000, 0x5c, 0x9800, 0x9fff];

/** Remembers the latest promises by key, except those that fail. */
function recentLoads(capacity) {
  const loads = new Map();
  return (key, start) => {
    const loading = loads.get(key) ?? start();
    loading.catch(() => loads.delete(key));
    loads.delete(key);
    loads.set(key, loading);
    if (loads.size > capacity) loads.delete(loads.keys().next().value);
    return loading;
  };
}

const recentScripts = recentLoads(KEPT_SCRIPTS);
const recentChunks = recentLoads(KEPT_CHUNKS);

const delivered = new WeakMap();
export const traffic = { bytes: 0 };
const deliver = (key, value) => delivered.get(document.currentScript).set(key, value);
globalThis.xrefgenChunk = (key, size, string, bits) => {
  traffic.bytes += size;
  deliver(key, { size, string, bits });
};
globalThis.xrefgenLayout = (layout) => deliver("layout", layout);

/** Runs a script below the prefix, and gives what it delivered by key. */
export function loadScript(path) {
  return recentScripts(path, () => {
    const script = document.createElement("script");
    script.src = `${root}${path}?v=${site.version}`;
    delivered.set(script, new Map());
    return new Promise((resolve, reject) => {
      script.onload = () => resolve(delivered.get(script));
      script.onerror = () => reject(new Error(`Could not load ${path}. Check the connection, and reload the page.`));
      document.body.append(script);
    }).finally(() => script.remove());
  });
}

/** Each character holds two bytes, as pages/scripts.py describes. */
function unpack({ size, string, bits }) {
  const view = new DataView(new ArrayBuffer(size + 1));
  for (let [at, bit] = [0, 0]; at < string.length; at++) {
    let unit = string.charCodeAt(at);
    const cleared = unit & ~BIT;
    if (cleared <= LAST_LOW || (cleared >= FIRST_HIGH && cleared <= LAST_HIGH)) {
      unit = bits.charCodeAt(bit >> 3) & (1 << (bit & 7)) ? cleared | BIT : cleared;
      bit++;
    }
    view.setUint16(2 * at, unit, true);
  }
  const bytes = new Uint8Array(view.buffer, 0, size);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip")));
}

/** What `read` makes of a chunk, given as a Response; null if there is none. The result is shared: do not change it. */
export function loadChunk(path, key, read) {
  return recentChunks(`${path} ${key}`, async () => {
    const packed = (await loadScript(path)).get(key);
    return packed ? read(unpack(packed)) : null;
  });
}

/** The records of a chunk whose fields are parted by NUL, three to a record. */
export async function readTriples(response) {
  const fields = (await response.text()).split("\0");
  return Array.from({ length: Math.floor(fields.length / 3) }, (_, at) => fields.slice(3 * at, 3 * at + 3));
}
