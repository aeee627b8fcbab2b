const COMMON = new Set(
  `a an and are as assert at be but by can case cls const correct correctly def do does doesn elif else false for from func
  function has have if in is it its let nil no non none not of ok on or properly return returns self should simple basic t
  test testing tests that the then this to true use uses using var when while with without work works`.split(/\s+/),
);

export function identifiersIn(text: string): string[] {
  return text.match(/(?<![\w$])[A-Za-z_$][\w$]*/g) ?? [];
}

/** The stems of a text's words, less the commonest. Identifiers are split, so `maxSize` and "max sizes" are alike. */
export function wordsIn(text: string): string[] {
  const words = text.match(/[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
  return words
    .map((word) => word.toLowerCase())
    .flatMap((word) => (word.length < 2 || COMMON.has(word) ? [] : stem(word)));
}

function stem(word: string): string {
  const singular = word.replace(/(?<=..)ies$/, "y").replace(/(?<=..[^su])s$/, "");
  return singular.replace(/(?<=...)(ation|ment|ion|ing|ed|ly|e)$/, "").replace(/(?<=..)([^ls])\1$/, "$1");
}

/** The last part of a dotted name. */
export function lastName(symbol: string): string {
  return symbol.slice(symbol.lastIndexOf(".") + 1);
}

/** All of a dotted name but its last part. */
export function ownerOf(symbol: string): string {
  return symbol.slice(0, Math.max(0, symbol.lastIndexOf(".")));
}
