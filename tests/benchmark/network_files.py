"""A public network in each format, with names that every tool reads."""

from pathlib import Path

from pdr_lp.formats import bif, export, read_network, xmlbif


def _numbers(variable, between=" "):
    return f"{between}\n".join(map(between.join, export.written(variable.rows)))


def _parents(variables, variable, between=" "):
    return between.join(variables[parent].name for parent in variable.parents)


def _xdsl(variables):
    yield '<?xml version="1.0"?>\n<smile version="1.0" id="n"><nodes>\n'
    done, waiting = set(), list(enumerate(variables))
    for number, each in waiting:  # A parent must come before its children.
        if not done.issuperset(each.parents):
            waiting.append((number, each))
            continue
        done.add(number)
        states = "".join(f'<state id="{state}"/>' for state in each.states)
        parents = f"<parents>{_parents(variables, each)}</parents>" if each.parents else ""
        yield f'<cpt id="{each.name}">{states}{parents}<probabilities>{" ".join(_numbers(each).split())}'
        yield "</probabilities></cpt>\n"
    yield '</nodes><extensions><genie version="1.0" app="benchmark" name="n">\n'
    yield from (f'<node id="{each.name}"><name>{each.name}</name></node>\n' for each in variables)
    yield "</genie></extensions></smile>\n"


def _net(variables):
    yield "net { }\n"
    for each in variables:
        states = " ".join(f'"{state}"' for state in each.states)
        yield f"node {each.name} {{ states = ({states}); }}\n"
    for each in variables:
        parents = f" | {_parents(variables, each)}" if each.parents else ""
        yield f"potential ({each.name}{parents}) {{ data = ({_numbers(each)}); }}\n"


def _dne(variables):
    yield "bnet n {\n"
    for each in variables:
        yield f"node {each.name} {{ states = ({', '.join(each.states)}); parents = ({_parents(variables, each, ', ')});"
        yield f" probs = ({_numbers(each, ', ')}); }};\n"
    yield "};\n"


def _uai(variables):
    yield f"BAYES\n{len(variables)}\n{' '.join(str(len(each.states)) for each in variables)}\n{len(variables)}\n"
    for number, each in enumerate(variables):
        yield " ".join(map(str, [len(each.parents) + 1, *each.parents, number])) + "\n"
    for each in variables:
        yield f"{each.rows.size}\n{_numbers(each)}\n"


WRITERS = {".bif": bif.write, ".bifxml": xmlbif.write, ".xdsl": _xdsl, ".net": _net, ".dne": _dne, ".uai": _uai}


def written(network, suffix, folder):
    """The path of a copy of the file `network` in `folder`."""
    path = Path(folder, f"network{suffix}")
    path.write_text("".join(WRITERS[suffix](export.plain_variables(read_network(network), identifiers=True)[0])))
    return str(path)
