/** About 3,000 tokens, which leaves a model with a small context the room to work. */
const MOST_CHARACTERS = 12_000;

/**
 * A sorted list of paths that is short enough for a prompt. If all the files don't fit, some folders stand for the
 * files in them, with a final slash. The folders nearest the root are opened first, and the smaller of those first.
 */
export function overviewOf(paths: Iterable<string>, mostCharacters = MOST_CHARACTERS): string[] {
  const shown: string[] = [];
  let room = mostCharacters;
  let level = [childrenOf("", [...paths])];
  // The root is always opened, and cut short if it must be. Its folders come first, since each may hold many files.
  for (const name of [...(level[0]?.names.keys() ?? [])].sort((a, b) => +b.endsWith("/") - +a.endsWith("/"))) {
    if (name.length < room) room -= name.length + 1;
    else level[0]?.names.delete(name);
  }
  while (level.length > 0) {
    const entries = level.flatMap(({ names }) => [...names]);
    const folders = entries.flatMap(([name, within]) => (name.endsWith("/") ? [childrenOf(name, within)] : []));
    for (const [name] of entries) if (!name.endsWith("/")) shown.push(name);
    level = folders
      .sort((a, b) => a.cost - b.cost)
      .filter(({ folder, cost }) => {
        const fits = cost <= room;
        if (fits) room -= cost;
        else shown.push(folder);
        return fits;
      });
  }
  return shown.sort();
}

/** What a folder holds directly, each with the files at or below it, and how much longer that is than its own name. */
function childrenOf(
  folder: string,
  paths: readonly string[],
): { folder: string; names: Map<string, string[]>; cost: number } {
  const names = new Map<string, string[]>();
  let cost = -folder.length - 1;
  for (const path of paths) {
    const name = path.slice(0, path.indexOf("/", folder.length) + 1 || undefined);
    if (names.get(name)?.push(path)) continue;
    names.set(name, [path]);
    cost += name.length + 1;
  }
  return { folder, names, cost };
}
