"""What each forked `flyorch` would otherwise do for itself before its first turn."""

import gc
import importlib
import os

import typer.main
from PIL import Image

from flyneural.engine import native
from flyorch.agents.meter.pricing import Pricing
from flyorch.cli.app import app
from flyorch.journal.chain import build_validators
from flyorch.runner.provenance import this_software

for module in (
    "pytest",
    "anyio._backends._asyncio",
    "encodings.cp437",
    "encodings.utf_16_be",
    "httpcore",
    "uvicorn.lifespan.off",
    "uvicorn.protocols.http.auto",
    "rich._emoji_codes",
    "tests.support.forked",
    "flyneural.simulation",
    "flyorch.agents.meter.meter",
    "flyorch.cli.live_view",
    "flyorch.cli.summary_view",
    "flyorch.cli.queue_view",
    "flyorch.queues.launch",
    "flyorch.queues.evidence",
    "flyorch.evidence.report",
    "flyorch.studies.report",
    "flyorch.studies.open_study",
    "flyorch.verification",
    "flyorch.server.app",
    "flyorch.server.web_server",
):
    importlib.import_module(module)
build_validators()
Pricing("mock-1", "http://127.0.0.1/v1").prices  # noqa: B018 - it loads the list
commands = typer.main.get_command(app)
typer.main.get_command = lambda app: commands  # or each fork would read every command's signature again
for name, command in commands.commands.items():
    command.make_context(name, [], resilient_parsing=True)  # which builds a validator for each option
this_software()
native.setting()
Image.preinit()
os.fsync = lambda descriptor: None  # a killed process loses nothing that it wrote; only a power cut would
gc.freeze()  # so that a collection in a fork does not copy every page
