"""pdr graph"""

from __future__ import annotations

import click

from pdr_lp import Theory, budget
from pdr_lp.cli import options
from pdr_lp.frontend import LoadOptions, graph
from pdr_lp.frontend.printing import echo, echo_file
from pdr_lp.frontend.progress import status_line


@click.command("graph")
@options.theory_file
@click.option("-o", "--output", type=options.FILE, metavar="OUT", help="Write a .dot, .svg or .png file.")
@click.option("--query", metavar="QUERY", help="Draw only what bears on this.")
@options.given("The evidence for --query. Or show a network's posteriors; true shows its priors.")
@click.option("--focus", multiple=True, metavar="NAME", help="Draw what is linked to this. May be repeated.")
@click.option(
    "--max-nodes", type=click.IntRange(min=1), default=graph.MOST_NODES, show_default=True, help="Draw no more."
)
@options.under()
@options.time_limit
@options.effort
@options.loading
def command(
    file: str,
    output: str | None,
    query: str | None,
    given: str | None,
    focus: tuple[str, ...],
    max_nodes: int,
    under: str | None,
    time_limit: float | None,
    effort: int | None,
    loading: LoadOptions,
) -> None:
    """Draw the ranks, priorities and conflicts of FILE, or its network.

    DOT goes to standard output. SVG and PNG need Graphviz.
    """
    if query is not None and focus:
        raise click.UsageError("--query does not go with --focus")
    with status_line(), budget.limit(time_limit), budget.effort(effort):
        theory = Theory.load(file, **loading)
        if query is None:
            picture = graph.picture(theory, given, focus, max_nodes, time_limit, under)
        else:
            picture = graph.query_picture(theory, query, given or "true", under, most=max_nodes)
        if output is not None:
            graph.write(picture, output)
    if output is None:
        echo_file(picture.dot)
    for note in picture.notes:
        echo(f"note: {note}", err=True)
