"""The `shelftag` command: its subcommands, and how it ends."""

import logging
import os
import signal
import sys
from typing import Annotated, NoReturn

import typer

import shelftag
from shelftag.cli import (
    convert,
    corpus,
    evaluate,
    extract,
    fit_matcher,
    group,
    match,
    mine,
    package,
    prepare,
    study,
    suggest,
    teach,
    templates,
    train,
    vectors,
)
from shelftag.errors import ShelftagError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(extract.extract)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(suggest.suggest)
app.command()(mine.mine)
app.command()(mine.label)
app.command()(mine.patterns)
app.command()(package.package)
app.command()(match.match)
app.command()(group.group)
app.command()(fit_matcher.fit_matcher)
app.command()(teach.teach)
app.command()(study.study)
app.command()(templates.templates)
app.command()(templates.fill)
app.command()(corpus.corpus)
app.command()(convert.convert)
app.command()(prepare.prepare)
app.command()(vectors.vectors)


@app.callback(invoke_without_command=True)
def _options(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Turn product titles, offers and reviews into clean records."""
    if version or context.invoked_subcommand is None:
        typer.echo(f"shelftag {shelftag.__version__}" if version else context.get_help())
        raise typer.Exit


def main(arguments: list[str] | None = None) -> NoReturn:
    """A user's mistake ends in one line and status 2, Ctrl-C in status 130, and a closed pipe quietly."""
    # Leave by an exception, so that drafts of the output are removed.
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(ending) is signal.SIG_DFL:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    _show_messages()
    # Arrow's own allocator holds on to about 40 MB more.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    command = typer.main.get_command(app)
    try:
        # Not through the app's own main(), which prints usage over several lines and fails a closed pipe.
        with command.make_context("shelftag", sys.argv[1:] if arguments is None else arguments) as context:
            command.invoke(context)
        sys.stdout.flush()
    except typer.Exit as end:
        sys.exit(end.exit_code)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        _discard_output()
    except typer.TyperException as error:
        _fail(f"{error.format_message().rstrip('.')}. See --help.")
    except ShelftagError as error:
        _fail(str(error))
    except OSError as error:
        if error.filename is None:
            _discard_output()
        _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")
    sys.exit(0)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time: a progress bar swaps the stream, to print messages above itself.
        print(self.format(record), file=sys.stderr)


def _show_messages() -> None:
    log = logging.getLogger("shelftag")
    log.handlers = [_Messages()]
    log.setLevel(logging.INFO)


def _discard_output() -> None:
    # Python flushes standard output as it exits, and would report the same fault again.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _fail(message: str) -> NoReturn:
    line = "".join(character if character.isprintable() else " " for character in message)
    print(f"shelftag: {line}", file=sys.stderr)
    sys.exit(2)
