"""The routes under /api/work/NAME/, where a name is a run's, a queue's, a race's or an item's."""

from functools import lru_cache
from pathlib import Path
from threading import RLock

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from flyorch.journal.directory import is_queue
from flyorch.journal.summary import brain_label
from flyorch.queues.journal import QueueReader
from flyorch.queues.summary import Standing, best_run
from flyorch.server.archives import identity_of
from flyorch.server.board import board_of
from flyorch.server.catalog import Catalog
from flyorch.server.errands import command_for
from flyorch.server.feed import missing
from flyorch.server.result import RunResult
from flyorch.server.result_of_item import as_item, fit_on_branch
from flyorch.server.result_patches import rows_of
from flyorch.server.result_views import ErrandView, Order, ResultPageView
from flyorch.server.routing import COMPRESSED, Refusal, body_of, reply
from flyorch.text import one_line

MOST_FOLLOWED = 16
DECISIONS = ("apply", "branch", "accept", "refuse")
STALE = "The run has moved on since this page showed it, so nothing was done. Look at it again."


class Results:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._lock = catalog, RLock()
        # Each key has the journal's identity, as another run may take a folder over.
        self._runs = lru_cache(MOST_FOLLOWED)(lambda path, identity: RunResult(path))
        self._queues = lru_cache(MOST_FOLLOWED)(lambda path, identity: QueueReader(path))
        self._fits = lru_cache(MOST_FOLLOWED)(lambda run, branch, version: fit_on_branch(run, branch))

    def view(self, name: str, attempt: str | None) -> ResultPageView:
        with self._lock:
            path = self._catalog.folder_of(name)
            if (owner := _owner_of(path)) != path or is_queue(path):
                view = self._in_group(owner, path, attempt)
            else:
                view = self._run(path).page(attempt, self._catalog.title_of(name), name)
            return view.model_copy(
                update={"id": identity_of(path), "errand": self._catalog.errands.latest(owner)}
            )

    def _run(self, path: Path) -> RunResult:
        return self._runs(path, identity_of(path))

    def _in_group(self, owner: Path, path: Path, attempt: str | None) -> ResultPageView:
        queue = self._queues(owner, identity_of(owner))
        if not queue.catch_up().exists:
            return self._run(path).page(None, owner.name)
        standing = Standing(queue)
        board, state = board_of(standing, self._catalog.name_of), standing.state
        if path == owner and standing.is_race and standing.status != "running" and (best := best_run(queue)):
            path = best.directory.path
        view = ResultPageView(
            title=one_line(owner.name),
            brain=one_line(brain_label(state.opened.brain)),
            synthetic=bool(state.opened.brain and state.opened.brain.synthetic),
            backend=one_line(state.backend.label),
            status=board.status,
            is_due=standing.status != "running",
            board=board,
        )
        item = next((one for one in standing.items if path.name in one.runs and path != owner), None)
        if item is None:
            return view
        followed = self._run(path)
        own = followed.page(attempt, name=self._catalog.name_of(path))
        status, result = own.status, own.result
        if result:
            is_off_branch = board.branch and not item.commit and item.status != "working"
            version = result.mark, queue.chain.count
            fit = self._fits(followed.run, queue.setup.branch, version) if is_off_branch else None
            status, result = as_item(status, result, standing, board, item, path.name, fit)
        return view.model_copy(
            update={"run": own.run, "item": item.number, "result": result, "status": status}
        )

    def act(self, name: str, order: Order) -> ErrandView:
        with self._lock:
            view, path = self.view(name, order.attempt), self._catalog.folder_of(name)
            target = view.board if order.is_for_board else view.result
            can = target.can if target else []
            is_stale = order.action in DECISIONS and (not view.result or order.mark != view.result.mark)
            if order.action not in can or is_stale or order.id != view.id:
                raise Refusal(409, STALE)
            words = command_for(order, view, is_for_item=bool(view.board) and not order.is_for_board)
            return self._catalog.errands.start(order.action, list(words), _owner_of(path))

    def patch(self, name: str, address: str) -> bytes:
        with self._lock:
            followed = self._run(self._catalog.folder_of(name))
            if address not in followed.patches.offered:  # as for a link that outlives its server
                followed.pages()
            if address not in followed.patches.offered:
                raise missing("such patch")
            return followed.patches.offered[address]


def _owner_of(path: Path) -> Path:
    """Return the folder whose budget the work draws on."""
    return path.parent if is_queue(path.parent) else path


def result_routes(catalog: Catalog) -> list[Route]:
    results = Results(catalog)

    def view(request: Request) -> Response:
        return reply(results.view(request.path_params["run"], request.path_params.get("attempt")))

    def patch(request: Request) -> Response:
        content = results.patch(request.path_params["run"], f"patches/{request.path_params['patch']}")
        return reply(rows_of(content) if request.url.path.endswith("/rows") else content)

    async def order(request: Request) -> Response:
        asked = await body_of(request, Order)
        return reply(await run_in_threadpool(results.act, request.path_params["run"], asked))

    return [
        Route("/api/work/{run}/result", view, middleware=COMPRESSED),
        Route("/api/work/{run}/results/{attempt}", view, middleware=COMPRESSED),
        Route("/api/work/{run}/patches/{patch}", patch),
        Route("/api/work/{run}/patches/{patch}/rows", patch, middleware=COMPRESSED),
        Route("/api/work/{run}/orders", order, methods=["POST"]),
    ]
