"""`killick demo`."""

from pathlib import Path

import click

from killick import demo as example
from killick._io import output, output_kinds
from killick._learning import Settings
from killick._model import TopicModel
from killick.cli import arguments, terminal
from killick.cli.fit import fit_and_report


@click.command()
@click.option("-k", "topics", type=int, default=20, help="The number of topics to learn.")
@arguments.destination("Also save the model in this file.", required=False)
@click.option("--report", type=arguments.DESTINATION, help="Also write a report to this HTML file.")
@click.option(
    "--data",
    type=arguments.DESTINATION,
    help="Write the addresses to this .csv, .tsv or .parquet file, and do nothing else.",
)
@arguments.threads
def demo(
    topics: int, destination: Path | None, report: Path | None, data: Path | None, n_jobs: int
) -> None:
    """Show the topics of the State of the Union addresses.

    The addresses come with killick, so it needs no input and no network.

    Example:

    \b
        killick demo --report demo.html
    """
    output.check_outputs(
        [
            (destination, output_kinds.MODEL),
            (report, output_kinds.REPORT),
            (data, output_kinds.ADDRESSES),
        ],
        [],
    )
    if data:
        with output.table_writer(data) as write:
            write(example.addresses().to_dict("list"))
        terminal.note(f"Wrote the addresses to {data} (The American Presidency Project).")
        return
    terminal.note(
        "The State of the Union addresses, by paragraph (The American Presidency Project)."
    )
    addresses, parts = example.addresses(), example.paragraphs()
    with terminal.progress_bar() as progress:
        chosen = Settings(topics, n_jobs=n_jobs, progress=progress)
        learned, lines = fit_and_report((part.text for part in parts), chosen)
    model = TopicModel._wrapping(learned.core).set_params(n_jobs=n_jobs)
    if destination:
        model.save(destination)
    terminal.print_topics(model._model)
    terminal.note(*lines)
    if report:
        # The five other parties gave few addresses, all before 1870.
        parties = addresses["party"]
        parties = parties.where(parties.isin(["Democratic", "Republican"]), "Earlier parties")
        with terminal.progress_bar() as model.progress:
            model.report(
                parts,
                report,
                by=parties,
                date=addresses["year"],
                ids=addresses["speech"],
                title="The State of the Union addresses",
            )
        terminal.note(f"Wrote a report. Open {report} in a browser.")
