"""The backends by name."""

from flyorch.agents.backend import Backend
from flyorch.agents.codex import Codex
from flyorch.agents.local.backend import Local
from flyorch.agents.opencode import OpenCode
from flyorch.agents.provider import Provider
from flyorch.errors import FlyorchError


def create_backend(
    name: str, model: str | None = None, base_url: str | None = None, api_key_env: str | None = None
) -> Backend:
    if name == "local":
        if model or base_url or api_key_env:
            raise FlyorchError(
                "The local backend has no model. Add --backend opencode or --backend codex to use "
                "--model, --base-url or --api-key-env."
            )
        return Local()
    if name not in ("codex", "opencode"):
        raise FlyorchError(f"There is no backend called {name!r}. Choose codex, opencode or local.")
    if not model:
        raise FlyorchError(f"The {name} backend never picks a model for you. Name one with --model.")
    provider = Provider(model, base_url, api_key_env)
    return Codex(provider) if name == "codex" else OpenCode(provider)
