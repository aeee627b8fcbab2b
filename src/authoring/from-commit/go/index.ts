import { TaskError } from "../../../errors.js";
import type { Ecosystem } from "../ecosystem.js";
import { ASIDE } from "../paths.js";

const isGo = (path: string) => path.endsWith(".go");
const isTest = (path: string) => /_test\.go$|(^|\/)testdata\//.test(path);
const isSourceCode = (path: string) => isGo(path) && !isTest(path) && !ASIDE.test(path);

export const go: Ecosystem = {
  name: "Go",
  owns: isGo,
  open: () => ({
    roleOf: (path) => (isTest(path) ? "test" : isSourceCode(path) ? "source" : "other"),
    isTest,
    isSourceCode,
    testFolderOf: (path) => /^(.*?\/)??testdata(?=\/)/.exec(path)?.[0],
    findSuite: (tree) => [...tree.keys()].filter((path) => path.endsWith("_test.go")).sort(),
    listSuite: (_tree, files) => [...files],
    setups: () => Promise.reject(new TaskError("its fix is in Go, whose modules can't be installed yet")),
    ownTests: async () => () => false,
    importClosure: (_tree, paths) => new Set(paths),
    isPublic: (name) => /^\p{Lu}/u.test(name),
  }),
};
