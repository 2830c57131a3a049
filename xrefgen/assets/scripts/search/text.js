// Full-text search: the index names the source pages that hold every word, and their lines are matched here.

import { hashRange } from "../crc32.js";
import { matchingRows, rowGroup } from "../rows/hits.js";
import { ORIGINS } from "../rows/list.js";
import { loadPart } from "../source/parts.js";
import { inBatches } from "../stream.js";
import { escapeRegExp } from "./query.js";
import { loadCatalog, loadShard } from "./shards.js";
import { indexedWords, wordHash } from "./words.js";

// Other scripts do not part their words with spaces, or inflect them too much for whole words to be useful.
const LETTER = "[\\w\\p{Script=Latin}]";

function termPattern(term) {
  const [before, after] = [`^${LETTER}`, `${LETTER}$`].map((end) => new RegExp(end, "u").test(term));
  const body = term.split(/\s+/).map(escapeRegExp).join("\\s+");
  return new RegExp(`${before ? `(?<!${LETTER})` : ""}${body}${after ? `(?!${LETTER})` : ""}`, "giu");
}

async function pagesWithHash(volume, shards, hash) {
  const read = async (response) => new Uint32Array(await response.arrayBuffer());
  const columns = await loadShard(`words-${volume}-${hashRange(hash, shards)}`, read);
  const [hashes, pages] = [columns.subarray(0, columns.length / 2), columns.subarray(columns.length / 2)];
  return hashes.includes(hash)
    ? new Set(pages.subarray(hashes.indexOf(hash), hashes.lastIndexOf(hash) + 1))
    : new Set();
}

async function pagesIn(volume, shards, words) {
  const sets = await Promise.all(words.map((word) => pagesWithHash(volume, shards, wordHash(word))));
  if (sets.some((set) => set.size === 0)) return [];
  return (await loadShard(`pages-${volume}`))
    .filter((_, number) => sets.every((set) => set.has(number)))
    .map(([path, address, origin]) => ({ path, address, origin }));
}

/** The source pages that hold all these words. Hand-written files come first, and a file's parts are in order. */
export async function findPages(query, words) {
  const { volumes } = await loadCatalog();
  return (await Promise.all(volumes.map((shards, volume) => pagesIn(volume, shards, words))))
    .flat()
    .filter(({ path }) => query.allowsPath(path))
    .sort((one, other) => one.origin - other.origin || (one.path > other.path) - (one.path < other.path));
}

/** Yields groups of the lines that hold every term and match every regular expression. */
export async function* findText(query) {
  const patterns = [...query.terms.map(termPattern), ...query.patterns.map((source) => new RegExp(source, "g"))];
  const findHits = (text) => {
    if (!patterns.every((pattern) => text.search(pattern) >= 0)) return [];
    const matches = patterns.flatMap((pattern) => [...text.matchAll(pattern)]);
    return matches.map((match) => [match.index, match.index + match[0].length]).sort(([one], [other]) => one - other);
  };
  const pages = await findPages(query, [...new Set(query.terms.flatMap(indexedWords))]);
  yield* inBatches(pages, async ({ address, origin }) => {
    const part = await loadPart(address);
    const rows = matchingRows(part, findHits);
    return rows.length > 0 ? [rowGroup(part, rows, ORIGINS[origin])] : [];
  });
}
