"""`%load_ext megagrb`, and the `%%megagrb_profile` magic that it adds."""

import ast
from typing import TYPE_CHECKING

from ._library import install
from ._report import report

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell


def _run(shell: "InteractiveShell", cell: str) -> object:
    """Runs a cell, and returns the value of its last line.

    shell.run_cell would swallow an exception, and "Run All" would then go on past it.
    """
    source = shell.transform_cell(cell)
    filename = shell.compile.cache(source)
    module = shell.transform_ast(shell.compile.ast_parse(source, filename))
    last = module.body.pop() if module.body and isinstance(module.body[-1], ast.Expr) else None
    exec(shell.compile(module, filename, "exec"), shell.user_global_ns, shell.user_ns)
    if last is None:
        return None
    expression = shell.compile(ast.Expression(last.value), filename, "eval")
    return eval(expression, shell.user_global_ns, shell.user_ns)


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """IPython calls this for `%load_ext megagrb`."""
    from IPython.core.error import UsageError
    from IPython.display import display

    def megagrb_profile(line: str, cell: str) -> object:
        """Runs the cell, and shows where its GraphBLAS calls ran, for how long, and why."""
        if line.strip():
            raise UsageError("%%megagrb_profile takes no arguments")
        before = report()
        try:
            return _run(shell, cell)
        finally:
            display(report() - before)

    install()
    shell.register_magic_function(megagrb_profile, "cell")
