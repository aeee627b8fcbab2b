"""Writes a false fix into a decoy's source, as a person would."""

from __future__ import annotations

import ast
import re
from typing import Any

from .points import Point, assigned_name
from .source import Edit
from .values import VALUE

_LONGEST_LINE = 110
_PRIMARY = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.List, ast.ListComp, ast.Dict, ast.JoinedStr)
_WHOLE_ARGUMENT = re.compile(rf"(?<=\w\(){VALUE}(?=[,)])")


def render(point: Point, cases: list[tuple[str | None, str]]) -> Edit | None:
    """Each case is a guard, or None, and the value or `raise` that it leads to. None if they can't be written there."""
    lines = point.decoy.unit.lines
    cases = [(guard and _quoted(guard, lines), _quoted(code, lines)) for guard, code in cases]
    guard, code = cases[0]
    if point.kind in ("call", "parameter"):
        edit = _at_entry(point, cases)
    elif guard and point.kind in ("return", "assignment"):
        edit = _around_statement(point, cases)
    else:
        edit = _inline(point, guard, code) if len(cases) == 1 else None
    longest = max(_LONGEST_LINE, *(len(line) + 15 for line in lines[edit.start : edit.end + 1])) if edit else 0
    return edit if edit and all(len(line) <= longest for line in edit.lines) else None


def render_handler(point: Point, line: int, error: str, action: str) -> Edit | None:
    """Catches an error of the simple statement at `line`."""
    lines = point.decoy.unit.lines
    simple = (ast.Return, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr)
    for node in ast.walk(point.node):
        if isinstance(node, simple) and node.lineno <= line <= (node.end_lineno or 0):
            start, end, indent = node.lineno - 1, node.end_lineno or 0, _indent(node, lines)
            if indent is not None:
                step = _step(indent)
                handler = [f"{indent}except {error}:", f"{indent}{step}{_quoted(action, lines)}"]
                return Edit(start, end, [f"{indent}try:", *(step + each for each in lines[start:end]), *handler])
    return None


def _at_entry(point: Point, cases: list[tuple[str | None, str]]) -> Edit | None:
    function, lines = point.decoy.node, point.decoy.unit.lines
    has_docstring = ast.get_docstring(function) is not None and len(function.body) > 1
    first: Any = function.body[has_docstring]
    indent = _indent(first, lines)
    if indent is None or point.kind == "call" and (not cases[0][0] or VALUE in str(cases)):
        return None
    at = min(each.lineno for each in (first, *getattr(first, "decorator_list", []))) - 1
    while lines[at - 1].lstrip().startswith("#"):
        at -= 1
    name = point.node.arg if point.kind == "parameter" else ""
    return Edit(at, at, _branches(cases, name, f"{name} = " if name else "return ", indent))


def _around_statement(point: Point, cases: list[tuple[str | None, str]]) -> Edit | None:
    statement, lines = point.statement, point.decoy.unit.lines
    start, end, indent = statement.lineno - 1, statement.end_lineno, _indent(statement, lines)
    if indent is None:
        return None
    if point.kind == "assignment":
        name = assigned_name(statement) or ""
        return Edit(end, end, _branches(cases, name, f"{name} = ", indent))
    if isinstance(point.node, ast.Name) or VALUE not in str(cases):
        return Edit(start, start, _branches(cases, getattr(point.node, "id", ""), "return ", indent))
    taken = {getattr(node, "id", None) or getattr(node, "arg", None) for node in ast.walk(point.decoy.node)}
    name = next((each for each in ("result", "value", "outcome") if each not in taken), "result_")
    kept = [lines[start].replace("return", f"{name} =", 1), *lines[start + 1 : end]]
    return Edit(start, end, [*kept, *_branches(cases, name, f"{name} = ", indent), f"{indent}return {name}"])


def _branches(cases: list[tuple[str | None, str]], name: str, lead: str, indent: str) -> list[str]:
    written: list[str] = []
    for guard, code in cases:
        action = f'{code}("invalid input")' if code.startswith("raise ") else lead + code
        action = re.sub(rf"^{name} = {VALUE} ([-+*]) (?!.*{VALUE})", rf"{name} \1= ", action)
        keyword = "elif" if written and lead != "return " else "if"
        written += [f"{indent}{keyword} {guard}:", indent + _step(indent) + action] if guard else [indent + action]
    return [line.replace(VALUE, name) for line in written]


def _inline(point: Point, guard: str | None, code: str) -> Edit | None:
    node, lines = point.node, point.decoy.unit.lines
    before = lines[node.lineno - 1].encode()[: node.col_offset].decode()
    after = lines[node.end_lineno - 1].encode()[node.end_col_offset :].decode()
    whole = "\n".join(lines[node.lineno - 1 : node.end_lineno])
    old = whole[len(before) : len(whole) - len(after)]
    if guard and point.kind == "condition":
        code = f"{VALUE} or {_grouped(guard, ' and ')}" if code == "True" else f"{VALUE} and {_negated(guard)}"
    elif guard:
        if not isinstance(node, (ast.Name, ast.Attribute)) and VALUE in guard + code:
            return None
        code = f"{code} if {guard} else {VALUE}"
    elif VALUE not in code:
        return None

    is_loose = isinstance(node, (ast.IfExp, ast.NamedExpr)) or isinstance(getattr(node, "op", None), ast.Or)
    is_tight = not is_loose if point.kind == "condition" else isinstance(node, _PRIMARY)
    is_sum = isinstance(node, ast.BinOp) and re.match(rf"{VALUE} [-+] \d", code)
    if not isinstance(node, ast.Tuple):
        code = _WHOLE_ARGUMENT.sub(lambda _: old, code)
    new = code.replace(VALUE, old if is_tight or is_sum else f"({old})")
    stands_alone = re.search(r"(return|[=(,\[]|^)\s*$", before) and re.match(r"\s*([,)\]#]|for |$)", after)
    if (
        point.kind == "operand"
        and not stands_alone
        and not isinstance(ast.parse(f"({new})", mode="eval").body, _PRIMARY)
    ):
        new = f"({new})"
    return Edit(node.lineno - 1, node.end_lineno, (before + new + after).split("\n"))


def _negated(guard: str) -> str:
    if " and " not in guard:
        for was, becomes in (
            (" is not ", " is "),
            (" is ", " is not "),
            (" == ", " != "),
            (" != ", " == "),
            (" < ", " >= "),
        ):
            if was in guard:
                return guard.replace(was, becomes, 1)
        if guard.startswith("not "):
            return guard[4:]
    return f"not {_grouped(guard, ' ')}"


def _grouped(code: str, separator: str) -> str:
    return f"({code})" if separator in re.sub(r"\(.*\)", "", code) else code


def _indent(statement: Any, lines: list[str]) -> str | None:
    """None if it doesn't start its line."""
    before = lines[statement.lineno - 1][: statement.col_offset]
    return None if before.strip() else before


def _step(indent: str) -> str:
    return "\t" if "\t" in indent else "  " if len(indent) % 4 else "    "


def _quoted(code: str, lines: list[str]) -> str:
    """With the quotation marks that the file mostly uses."""
    if "'" not in code or '"' in code:
        return code
    text = "".join(lines).replace('"""', "")
    return code.replace("'", '"') if text.count('"') > text.count("'") else code
