"""Usage: graphblas_header.py FILE

Writes a GraphBLAS.h for the installed suitesparse-graphblas, whose wheel has none. Its cffi binding
knows every type, constant, object and function. It knows neither `const` nor the generic macros,
such as GrB_free, so plugin/ and cli/ do without those macros.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from suitesparse_graphblas import ffi, lib

# The real header includes these, and programs rely on it.
STANDARD_HEADERS = "assert ctype errno inttypes limits math stdarg stdbool stddef stdint stdio"
STANDARD_HEADERS += " stdlib string"
PREAMBLE = """\
typedef float _Complex _cffi_float_complex_t;
typedef double _Complex _cffi_double_complex_t;
#define GrB_NULL NULL
"""


def typedefs() -> Iterator[str]:
    types = {name: ffi.typeof(name) for name in ffi.list_types()[0] if name.startswith("G")}
    # Enums and structs go by their own names, and other typedefs can refer to them.
    for name, ctype in types.items():
        if ctype.kind == "enum":
            yield f"typedef int {name};"
        elif ctype.cname == name:
            yield f"typedef struct {name} {name};"
    for name, ctype in types.items():
        if ctype.kind != "enum" and ctype.cname != name:
            yield f"typedef {ffi.getctype(ctype, name)};"


def declaration(name: str) -> str:
    value = getattr(lib, name)
    if isinstance(value, int):
        return f"#define {name} ({value}{'ULL' if value >= 2**31 else ''})"
    if isinstance(value, float):
        return f"extern const double {name};"
    ctype = ffi.typeof(value)
    if ctype.kind != "function":
        return f"extern {ffi.getctype(ctype, name)};"
    parameters = [argument.cname for argument in ctype.args] + ["..."] * ctype.ellipsis
    return f"{ffi.getctype(ctype.result, name)}({', '.join(parameters) or 'void'});"


def header() -> str:
    lines = ["#ifndef GRAPHBLAS_H", "#define GRAPHBLAS_H"]
    lines += [f"#include <{name}.h>" for name in STANDARD_HEADERS.split()]
    lines += [PREAMBLE, *typedefs(), *map(declaration, dir(lib)), "#endif", ""]
    return "\n".join(lines)


if __name__ == "__main__":
    path, text = Path(sys.argv[1]), header()
    if not path.exists() or path.read_text() != text:  # a new date would rebuild everything
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
