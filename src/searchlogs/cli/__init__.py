"""The `searchlogs` command."""

from searchlogs.cli.app import main

__all__ = ["main"]
