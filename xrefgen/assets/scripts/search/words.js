// How names and text are cut into words. search/keys.py and search/words.py file them by the same rules.

const SEPARATORS = /[_./\-: ]/g;
const WORD_START = /(?<=^|[_./\-: ])[^_./\-: ]|(?<![A-Z])[A-Z]|[A-Z](?=[a-z])/g;
const [CHUNK, HASHED_BYTES, MULTIPLIER] = [8, 128, 0x9e3779b97f4a7c15n];

function lower(text) {
  // Lowering a whole word would give its last sigma another form.
  return text.replaceAll("Σ", "σ").toLowerCase();
}

/** What `BatchGroup`, `batch_group` and `BATCH-GROUP` have in common. */
export function fold(name) {
  return lower(name).replace(SEPARATORS, "");
}

/** The extent of `name` that spells `folded` from the start of one of its words, or null. */
export function findInName(name, folded) {
  if (!folded) return [0, 0];
  if (!fold(name).includes(folded)) return null;
  for (const { index: start } of name.matchAll(WORD_START)) {
    if (!fold(name.slice(start)).startsWith(folded)) continue;
    let end = start + 1;
    while (fold(name.slice(start, end)).length < folded.length) end++;
    return [start, end];
  }
  return null;
}

/** The words that a page must hold if it holds `text`. */
export function indexedWords(text) {
  return (text.match(/\w+|\P{ASCII}/gu) ?? []).map(lower);
}

/** The 32 bits by which the text index files a word. */
export function wordHash(word) {
  const bytes = new TextEncoder().encode(word).subarray(0, HASHED_BYTES);
  let hash = 0n;
  for (let at = 0; at < bytes.length; at += CHUNK) {
    const chunk = bytes.subarray(at, at + CHUNK).reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);
    hash = BigInt.asUintN(64, (hash ^ (hash >> 32n) ^ chunk) * MULTIPLIER);
  }
  return Number(hash >> 32n);
}
