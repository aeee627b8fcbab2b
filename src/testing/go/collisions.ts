import { groupBy } from "../../collections.js";
import { goParser, isGo } from "../../language/go/parse.js";
import { allNodes, ancestors, descendants, field, type Node } from "../../language/syntax/node.js";
import type { Changes, Tree, TreeFile } from "../../tree/tree.js";
import { importsOf, isTestFile, nameOf, packageNameOf, packageOf, replaceWords, textOf } from "./source.js";

const SUFFIX = "InTests";

/**
 * A package's tests share its scope, so a correct patch that declares `abs` wouldn't compile beside a hidden test with
 * a helper or an import of that name. This gives the test files in which such names must change, with the new names.
 * Exported names are left alone, since tests in other packages may use them.
 */
export async function withoutCollisions(tree: Tree, changes: Changes): Promise<Map<string, TreeFile>> {
  const renamed = new Map<string, TreeFile>();
  const changed = [...changes].filter(([path, file]) => file && isGo(path) && !isTestFile(path));
  const tests = groupBy([...tree.keys()].filter(isTestFile), packageOf);
  for (const [folder, sources] of groupBy(changed, ([path]) => packageOf(path))) {
    const packages = new Set(sources.map(([, file]) => packageNameOf(textOf(file))));
    const inside = (tests.get(folder) ?? []).filter((path) => packages.has(packageNameOf(textOf(tree.get(path)))));
    if (inside.length === 0) continue;
    const taken = await namesDeclaredIn(sources.map(([, file]) => file as TreeFile));
    const helpers = await namesDeclaredIn(inside.map((path) => tree.get(path) as TreeFile));
    for (const path of inside) {
      const file = tree.get(path) as TreeFile;
      const imports = importsOf(textOf(file)).filter((each) => taken.has(nameOf(each)));
      const names = new Set([...[...helpers].filter((name) => taken.has(name)), ...imports.map(nameOf)]);
      if (names.size === 0) continue;
      let text = await withNewNames(file, names);
      for (const each of imports.filter(({ alias }) => !alias)) {
        text = text.replace(/^(?:import\s*\(?)?[ \t]*(?="([^"\n]*)")/gm, (before, path) =>
          path === each.path ? `${before}${nameOf(each)}${SUFFIX} ` : before,
        );
      }
      renamed.set(path, { mode: file.mode, content: Buffer.from(text) });
    }
  }
  return renamed;
}

/** The unexported names of the package's scope. */
async function namesDeclaredIn(files: readonly TreeFile[]): Promise<Set<string>> {
  const names = new Set<string>();
  for (const file of files) {
    const declarations = descendants(await goParser.parse(file), ({ type }) =>
      /^(var|const|type)_.*(ion|list)$/.test(type),
    );
    for (const { type, children } of declarations) {
      if (!/^(function_declaration|(var|const|type)_spec|type_alias)$/.test(type)) continue;
      for (const child of children) if (child.field === "name") names.add(child.text);
    }
  }
  return new Set([...names].filter((name) => !/^(\p{Lu}|(_|init|main)$)/u.test(name)));
}

/** The syntax tree tells what each use of a name is, and has them in the order of the text. */
async function withNewNames(file: TreeFile, names: ReadonlySet<string>): Promise<string> {
  const root = await goParser.parse(file);
  const uses = (root ? allNodes(root) : []).filter(({ children, text }) => children.length === 0 && names.has(text));
  return replaceWords(textOf(file), (word) => {
    const use = names.has(word) ? uses.shift() : undefined;
    return use && !isMember(use) ? word + SUFFIX : word;
  });
}

/** Whether a name is that of a field or a method, and so in no package's scope. */
function isMember(node: Node): boolean {
  const { type = "", children = [] } = node.parent ?? {};
  if (node.field === "property" || (node.field === "name" && /^(field|method)_/.test(type))) return true;
  if (type !== "pair" || children[0] !== node) return false;
  const literal = ancestors(node).find((each) => each.type === "literal_value")?.parent;
  return !/^(map|slice|array|implicit_length_array)_type$/.test(field(literal, "type")?.type ?? "");
}
