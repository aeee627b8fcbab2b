import { hashOf } from "../hash.js";

const MAX_NAME = 160;

/** A name is repeated in the dotted name of every definition inside it, so a very long one is shortened. */
export function boundedName(name: string): string {
  return name.length > MAX_NAME ? `${name.slice(0, MAX_NAME)}_${hashOf([name])}` : name;
}

/** One spelling for `0x10`, `1_6` and `16`, and one for `1.50` and `15e-1`. */
export function canonicalNumber(text: string): string {
  const plain = text.replaceAll("_", "").toLowerCase();
  const number = Number(plain);
  const tooPrecise = !Number.isSafeInteger(number) && /^(\d+|0[xob].*)$/.test(plain);
  return Number.isNaN(number) || tooPrecise ? plain : String(number);
}
