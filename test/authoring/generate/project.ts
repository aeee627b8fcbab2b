import { commit, repository } from "../from-commit/repos.js";

const SOURCE = `def _tidy(name):
    """Puts a name into its usual form."""
    trimmed = name.strip()
    lowered = trimmed.lower()
    return lowered


def _discounted(price, count):
    total = price * count
    if count >= 10:
        total = total - total // 10
    return total


def label(name):
    """The name in square brackets, in lower case, with no space around it."""
    tidied = _tidy(name)
    return "[" + tidied + "]"


def slug(name):
    """The name in lower case, with no space around it, and a dash for each space inside it."""
    return _tidy(name).replace(" ", "-")


def total(price, count):
    """The price of so many items. From ten items on, a tenth is taken off."""
    return _discounted(price, count)


def line(name, price, count):
    """A line of a receipt: the label, a space and the total."""
    return label(name) + " " + str(total(price, count))
`;

const CASES = {
  label: 'label("tea") == "[tea]"',
  label_space: 'label(" Tea ") == "[tea]"',
  slug: 'slug("green tea") == "green-tea"',
  slug_space: 'slug(" Green tea ") == "green-tea"',
  total: "total(5, 2) == 10",
  total_ten: "total(5, 20) == 90",
  total_tenth: "total(7, 30) == 189",
  line: 'line("tea", 5, 2) == "[tea] 10"',
  line_space: 'line(" Tea ", 5, 20) == "[tea] 90"',
};

export const TEST_FILE = "tests/test_shop.py";

/** A healthy project, whose last commit is a fix that can be undone. */
export function shop(): { repo: string; fix: string } {
  const tests = Object.entries(CASES).map(([name, check]) => `\n\ndef test_${name}():\n    assert ${check}\n`);
  const repo = repository();
  const first = {
    "README.md": "# shop\n\n`label`, `slug`, `total` and `line` write receipts.\n",
    "shop.py": SOURCE.replace("name.strip()", 'name.lstrip(" ")'),
    [TEST_FILE]: `from shop import label, line, slug, total\n${tests.join("")}`,
  };
  commit(repo, first, "Begin");
  return {
    repo,
    fix: commit(repo, { "shop.py": SOURCE, "CHANGELOG.md": "Trailing space is dropped.\n" }, "Fix space"),
  };
}
