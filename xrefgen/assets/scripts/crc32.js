// The checksum by which names and pages are filed. Browsers have none built in.

const POLYNOMIAL = 0xedb88320;

export function crc32(text) {
  let sum = -1;
  for (const byte of new TextEncoder().encode(text)) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? POLYNOMIAL : 0);
  }
  return ~sum >>> 0;
}

/** Which of `count` equal ranges a 32-bit hash lies in. */
export function hashRange(hash, count) {
  return Math.floor((hash / 2 ** 32) * count);
}
