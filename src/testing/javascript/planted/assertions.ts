import { argumentsOf, field, type Node } from "../../../language/syntax/node.js";
import { baseOf, type TestFile } from "./test-file.js";

/** A call of an assertion function that is known, and that is not the tested code's own. */
export interface Assertion {
  /** What it calls, without the arguments: the same for every use of one function. */
  form: string;
  /** The argument that the result must equal, if it asserts equality. */
  expected: Node | undefined;
  /** A function that calls it with values for which it must fail, given two numbers in rising order. */
  failing(low: number, high: number): string;
}

/** For each group of names, an actual and an expected value that fail. `L` and `H` stand for the two numbers. */
type Failing = readonly (readonly [names: RegExp, actual: string, expected?: string])[];

const MATCHERS: Failing = [
  [/^\.(toBe|toBeCloseTo|toBeGreaterThan(OrEqual)?|toHaveBeenCalled(Times|With)|to(\.be)?\.(equal|eq))$/, "L", "H"],
  [/^\.(toEqual|toStrictEqual|to(\.be)?\.(eql|deep\.equal))$/, "[L]", "[H]"],
  [/^\.toBeLessThan(OrEqual)?$/, "H", "L"],
  [/^\.(toContain|toContainEqual|toHaveLength)$/, "[L]", "H"],
  [/^\.toMatchObject$/, "{ id: L }", "{ id: H }"],
  [/^\.(toMatch|toHaveProperty|toMatchInlineSnapshot)$/, '"L"', '"H"'],
  [/^\.(toBeFalsy|toBeNull|toBeUndefined|toBeNaN|toHaveBeenCalled|toMatchSnapshot)$/, "L"],
  [/^\.(toBeTruthy|toBeDefined)$/, "undefined"],
  [/^\.toBeInstanceOf$/, "L", "Error"],
  [/^\.toThrow(Error)?$/, "() => L"],
  [/^\.not\.(toBe|toEqual|toStrictEqual)$/, "L", "L"],
  [/^\.not\.toThrow(Error)?$/, "() => { throw new Error() }"],
  [/^\.resolves\.(toBe|toEqual|toStrictEqual)$/, "Promise.resolve(L)", "H"],
  [/^\.rejects\.toThrow(Error)?$/, "Promise.resolve(L)"],
];
const ASSERTS: Failing = [
  [/^(equal|strictEqual)$/, "L", "H"],
  [/^deep(Strict)?Equal$/, "[L]", "[H]"],
  [/^not(Deep)?(Strict)?Equal$/, "L", "L"],
  [/^(assert|ok)$/, "L > H"],
  [/^match$/, '"L"', "/H/"],
  [/^throws$/, "() => L"],
  [/^doesNotThrow$/, "() => { throw new Error() }"],
  [/^rejects$/, "Promise.resolve(L)"],
];
const EQUALITY = /^\.(toBe|toEqual|toStrictEqual|toMatchObject|to\..*)$|^(equal|strictEqual|deep(Strict)?Equal)$/;
const LIBRARY = /^((node:)?assert(\/strict)?|chai|vitest|@jest\/globals|expect)$/;

export function assertionIn(file: TestFile, call: Node | undefined): Assertion | undefined {
  const callee = field(call, "function");
  const base = baseOf(callee);
  if (call?.type !== "call_expression" || !callee || !base) return undefined;
  const members = callee.text.slice(base.text.length).replace(/\s/g, "");

  if (base.type === "call_expression" && field(base, "function")?.text === "expect") {
    const [, actual, expected = ""] = MATCHERS.find(([names]) => names.test(members)) ?? [];
    if (!actual || file.originOf("expect", call) === undefined) return undefined;
    return {
      form: `expect()${members}`,
      expected: EQUALITY.test(members) ? argumentsOf(call)[0] : undefined,
      failing: (...numbers) =>
        functionFor("", `expect(${fill(actual, numbers)})${members}(${fill(expected, numbers)})`),
    };
  }

  const form = base.text + members;
  const name = form.split(".").at(-1) as string;
  const [, ...values] = ASSERTS.find(([names]) => names.test(name)) ?? [];
  // node:test hands each test its assertions, as in `t.assert.equal`.
  const isHanded = members === `.assert.${name}` && file.originOf(base.text, call) === undefined;
  if (base.type !== "identifier" || values.length === 0) return undefined;
  if (!isHanded && !LIBRARY.test(file.originOf(base.text, call) ?? "")) return undefined;
  return {
    form,
    expected: EQUALITY.test(name) ? argumentsOf(call)[1] : undefined,
    failing: (...numbers) => functionFor(isHanded ? base.text : "", `${form}(${fill(values.join(", "), numbers)})`),
  };
}

function fill(template: string, [low, high]: readonly number[]): string {
  return template.replace(/\b[LH]\b/g, (letter) => String(letter === "L" ? low : high));
}

/** A promise is returned and not awaited, since `async` needs a run-time library under some transpilers. */
function functionFor(parameter: string, call: string): string {
  return `(${parameter}) => { ${call.includes("Promise") ? "return " : ""}${call}; }`;
}
