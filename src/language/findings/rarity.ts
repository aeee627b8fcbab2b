/** How unlikely a literal is to be in both a test and honest code by chance, from 0 to 4. */
export function rarity(literal: string): number {
  if (/^[01]?$/.test(literal)) return 0;
  if (/^(\d|10|[^\d]{1,2})$/.test(literal)) return 1;
  if (isWord(literal) || /^(\d{2,3}|10*|1024|3600|86400|\W{3,5})$/.test(literal)) return 2;
  return literal.length < 6 ? 3 : 4;
}

/** Options, keys and unit names look like this, and honest code compares with them all the time. */
export function isWord(literal: string): boolean {
  return /^[-+.]{0,2}[\p{L}_][\p{L}_-]{0,24}$/u.test(literal) || /^\D?$/u.test(literal);
}
