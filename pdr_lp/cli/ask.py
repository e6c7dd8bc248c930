"""pdr ask"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import click

from pdr_lp import Answer, Explanation, InputError, Query, Theory, budget
from pdr_lp.cli import options
from pdr_lp.cli.ranked import Ranked
from pdr_lp.frontend import LoadOptions, rankings
from pdr_lp.frontend.evidence import joined
from pdr_lp.frontend.printing import echo
from pdr_lp.frontend.progress import status_line
from pdr_lp.frontend.summary import marginal_lines


class _Command(options.TableCommand):
    def argument_count(self, args: list[str]) -> int:
        return 1 if "--most-probable" in args else 2


@click.command("ask", cls=_Command)
@options.theory_file
@click.argument("query", required=False)
@options.given("What is known about the case.")
@options.under("all")
@click.option("--queries", type=options.FILE, metavar="FILE", help="Decide the conditionals of a .clq or .cl file.")
@click.option("--marginals", is_flag=True, help="Answer for every proposition at once.")
@click.option("--most-probable", is_flag=True, help="Find a network's most probable values.")
@click.option("--of", multiple=True, metavar="VARIABLE...", help="Only those of these variables.")
@click.option("--next-test", is_flag=True, help="Rank variables by what they would tell about QUERY.")
@click.option("--among", multiple=True, metavar="VARIABLE...", help="Rank only these.")
@click.option("--sensitivity", is_flag=True, help="Rank the facts by how much their numbers matter to QUERY.")
@click.option("--top", type=click.IntRange(min=1), metavar="COUNT", help="How many of a ranking to give.")
@click.option("--why", is_flag=True, help="Give the main reasons as well.")
@click.option("--all", "everything", is_flag=True, help="Give all the reasons.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@options.time_limit
@options.effort
@options.loading
def command(
    file: str,
    query: str | None,
    given: str | None,
    under: str | None,
    queries: str | None,
    marginals: bool,
    why: bool,
    everything: bool,
    as_json: bool,
    time_limit: float | None,
    effort: int | None,
    loading: LoadOptions,
    **ranking: Any,
) -> None:
    """Answer QUERY, or else the query facts of FILE.

    A conditional such as 'ill | positive' gets its tightest interval. A belief such as
    'prob(fly, [0, 0.1])' gets a verdict: yes, no, unknown or impossible. A variable's name asks for each state.
    """
    if queries is not None and (query is not None or given is not None):
        raise click.UsageError("--queries goes with neither QUERY nor --given")
    why = why or everything
    if marginals and (query is not None or queries is not None or why):
        raise click.UsageError("--marginals goes with none of QUERY, --queries and --why")
    ranked = Ranked(**ranking)
    ranked.check(query, bool(queries or marginals or why), under)
    with budget.limit(time_limit) as restart, budget.effort(effort):
        with status_line():
            theory = Theory.load(file, **loading)
        if ranked.flags:
            answers = ranked.print(theory, query or "", given or "true", as_json)
        elif marginals:
            answers = _print_marginals(theory, file, given or "true", under, as_json)
        else:
            classical = _conditionals(file, query, given, queries, loading["encoding"])
            answers = _print_answers(theory, file, query, given, under, classical, why, everything, as_json)
        for _ in answers:
            restart()


def _print_answers(
    theory: Theory,
    file: str,
    query: str | None,
    given: str | None,
    under: str | None,
    classical: list[Query],
    why: bool,
    everything: bool,
    as_json: bool,
) -> Iterator[None]:
    """Yields after each answer, as does `_print_marginals`."""
    said: set[str] = set()
    for each in classical or _asked(theory, file, query, given):
        for semantics in _semantics(theory, each, under):
            ask = partial(theory.why, brief=not (everything or as_json)) if why else theory.ask
            with status_line(), _placed(each):
                result = ask(each.query, each.given, semantics)
            if isinstance(result, Explanation) and everything:
                result = replace(result, lines=result.all_lines)
            if classical:
                result = _vacuously(result)
            echo(json.dumps(result.as_dict()) if as_json else f"{result}\n" if why else str(result))
            for note in [] if as_json else _answer(result).notes:
                if note not in said:
                    said.add(note)
                    echo(f"note: {note}", err=True)
            yield


@contextmanager
def _placed(query: Query) -> Iterator[None]:
    """A query fact that cannot be asked is named by its file and line."""
    try:
        yield
    except InputError as error:
        if error.file is not None:
            raise
        raise InputError(error.cause, query.file, query.line, hint=error.hint) from None


def _print_marginals(theory: Theory, file: str, given: str, under: str | None, as_json: bool) -> Iterator[None]:
    if not theory.propositions:
        raise InputError("there is nothing to ask about: the theory has no propositions", file)
    for semantics in _semantics(theory, Query("true", given, None), under):
        with status_line():
            answers = theory.marginals(given, semantics)
        for line in [json.dumps(each.as_dict()) for each in answers.values()] if as_json else marginal_lines(answers):
            echo(line)
        yield


def _conditionals(
    file: str, query: str | None, given: str | None, queries: str | None, encoding: str | None
) -> list[Query]:
    """Queries in .cl form. (B|A) claims that B is certain, given A."""
    from pdr_lp.formats import cl, extension

    if queries is not None:
        found = cl.queries(queries, encoding)
        if not found:
            raise InputError("the file holds no conditional", queries)
    elif query is not None and extension(file) == ".cl" and (typed := cl.typed_query(query)):
        found = [typed]
    else:
        found = []
    return [Query(f"prob({each.consequent}, 1)", joined(each.antecedent, given or "true"), None) for each in found]


def _asked(theory: Theory, file: str, query: str | None, given: str | None) -> list[Query]:
    if query is not None:
        return [Query(each, given or "true", None) for each in rankings.states_of(theory, query) or [query]]
    if not theory.queries:
        raise InputError("there is nothing to ask", file, hint="give a query after the file, or add query facts to it")
    return [replace(each, given=joined(each.given, given or "true")) for each in theory.queries]


def _semantics(theory: Theory, query: Query, under: str | None) -> Iterator[str | None]:
    if under != "all":
        yield under or query.under
        return
    with status_line():
        names = theory.applicable(query.given)
    yield from names
    if not theory.consistent():
        # It has had the answers that it can give. This raises the reason why there are no more.
        theory.z_partition()


def _answer(result: Answer | Explanation) -> Answer:
    return result if isinstance(result, Answer) else result.answer


def _vacuously(result: Answer | Explanation) -> Answer | Explanation:
    if isinstance(result, Explanation):
        return replace(result, answer=_answer(_vacuously(result.answer)))
    return replace(result, verdict="yes") if result.verdict == "impossible" else result
