"""Making a command from a request's model: an option for each of its fields, and --json."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from importlib import import_module
from typing import Any, override

import click

import cutscore
from cutscore.cli.stray_paths import check_stray_paths
from cutscore.cli.terminal import print_json, progress_bars, say
from cutscore.core.imports import slow_imports

_LISTED_FIRST = ("music", "library", "length", "output")

type Summary = Callable[[Any, dict[str, Any]], Iterable[str]]
"""Gives the lines to print, from a call's result and the options that were given."""


def json_option() -> click.Option:
    return click.Option(["--json"], is_flag=True, help="Print the result as one JSON value.")


class Command(click.Command):
    """Runs the public call that its `summary` is named after, and prints the result.

    `model` names the request's class. It is loaded only when this command is used, which keeps `--help` quick.
    `only` limits the options to some of its fields, and `fixed` has values for the call that the user may leave out.
    """

    def __init__(
        self,
        summary: Summary,
        model: str,
        *,
        name: str = "",
        text: str = "",
        only: Collection[str] = (),
        fixed: Mapping[str, Any] | None = None,
        has_json: bool = True,
    ) -> None:
        super().__init__(name or summary.__name__, help=text or summary.__doc__)
        self.short_help = (self.help or "").partition("\n")[0]  # Wrapped in a list of commands, and not cut short.
        self._summary, self._model, self._call = summary, model, summary.__name__
        self._only, self._fixed, self._has_json = only, dict(fixed or {}), has_json

    @override
    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if not self.params:
            with slow_imports():
                fields = getattr(import_module("cutscore.request.jobs"), self._model).model_fields
            names = sorted(self._only or fields, key=lambda name: name not in _LISTED_FIRST)
            made = (self._parameter(name, fields[name]) for name in names)
            self.params = [*made, *[json_option()] * self._has_json]
        return super().get_params(ctx)

    @override
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option) and not each.is_flag]
        rest = super().parse_args(ctx, list(args))
        check_stray_paths(args, {flag for option in options for flag in option.opts})
        return rest

    @override
    def invoke(self, ctx: click.Context) -> None:
        given = self._fixed | {name: value for name, value in ctx.params.items() if value not in (None, ())}
        as_json = given.pop("json", False)
        with slow_imports():
            call = getattr(cutscore, self._call)
        result = self.run(call, given, as_json=as_json)
        if as_json:
            print_json(result)
        for line in self._summary(result, given):  # A summary may end in an error, which counts with --json too.
            if not as_json:
                say(line)

    def run(self, call: Callable[..., Any], given: dict[str, Any], *, as_json: bool) -> Any:
        with progress_bars() as progress:
            return call(**given, **{"progress": progress} if "progress" in inspect.signature(call).parameters else {})

    def _parameter(self, name: str, field: Any) -> click.Parameter:
        """Values stay text, for the model to read and check."""
        from cutscore.request.base import flag_of, usage_of

        usage, flag = usage_of(field), flag_of(name).removeprefix("--")
        required = field.is_required() and name not in self._fixed
        if usage.is_argument:
            self.help = f"{inspect.cleandoc(self.help or '')}\n\n{name.upper()}: {field.description}"
            return click.Argument([name], required=required, nargs=-1 if usage.repeats else 1)
        if usage.metavar is None:
            spelling = f"--{flag}" if field.default is False else f"--{flag}/--no-{flag}"
            return click.Option([spelling], is_flag=True, default=None, help=field.description)
        flags, text = [f"--{flag}", *["-o"] * (name == "output")], field.description
        if default := self._fixed.get(name) or (not field.is_required() and field.default):
            text += f" By default {default}."
        return click.Option([*flags, name], metavar=usage.metavar, required=required, multiple=usage.repeats, help=text)
