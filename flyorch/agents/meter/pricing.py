"""What a request used and cost: by the server's bill, the user's prices, or the list in genai-prices."""

import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial, reduce

import genai_prices
from genai_prices import calc_price
from genai_prices.data_snapshot import get_snapshot
from genai_prices.types import PriceCalculation

from flyorch.agents.events import count_field, field, items_field, text_field
from flyorch.agents.meter.wire import Asked, ReplyReader
from flyorch.journal.budget import COST_DIGITS, Prices, Usage, added, describe_amount

SAMPLE_TOKENS = 1000  # few enough for a model's lowest tier
BYTES_A_TOKEN = 3
SIZE_BITS = 5  # an estimate's cost is for up to a sixteenth more input than the request has
USUAL_OUTPUT_LIMIT = 32_000
# Whose reader in genai-prices takes an API, where the server has no reader of its own.
VENDORS = {
    "chat": ("openai", "chat"),
    "responses": ("openai", "responses"),
    "embeddings": ("openai", "embeddings"),
    "anthropic": ("anthropic", "default"),
    "gemini": ("google", "default"),
}


@dataclasses.dataclass(frozen=True)
class Pricing:
    model: str = ""
    address: str | None = None
    """A reseller has prices of its own."""
    given: Prices | None = None
    _estimates: dict[object, float | None] = dataclasses.field(
        default_factory=dict, init=False, compare=False
    )

    @cached_property
    def prices(self) -> Prices | None:
        """Return the prices for totals, which do not say how large each request was."""
        if self.given or not self._listed(genai_prices.Usage(), self.model):
            return self.given

        def for_a_million(*kinds: str) -> float:
            sample = self._listed(genai_prices.Usage(**dict.fromkeys(kinds, SAMPLE_TOKENS)), self.model)
            return round(float(sample.total_price) * 1e6 / SAMPLE_TOKENS, COST_DIGITS) if sample else 0

        return Prices(
            input=for_a_million("input_tokens"),
            cached=for_a_million("input_tokens", "cache_read_tokens"),
            output=for_a_million("output_tokens"),
        )

    @property
    def source(self) -> str | None:
        """Say where the prices come from, and what they are."""
        if (prices := self.prices) is None:
            return None
        figures = ", ".join(f"{describe_amount('cost', price)} {kind}" for kind, price in prices)
        listed = None if self.given else self._listed(genai_prices.Usage(), self.model)
        origin = "the --price-* flags"
        if listed:
            model = f"{listed.provider.name}'s {listed.model.id}"
            origin = f"the list prices of {model} in genai-prices {genai_prices.__version__}"
        return f"{origin} ({figures}, for a million tokens)"

    def estimate(self, asked: Asked, trusts_limit: bool) -> Usage:
        """Return the most that a request should use, with none of it cached."""
        limit = asked.output_limit or USUAL_OUTPUT_LIMIT
        output = asked.answers * (limit if trusts_limit else max(limit, USUAL_OUTPUT_LIMIT))
        tokens = len(asked.body) // BYTES_A_TOKEN
        # Working out a price is slow, so requests of about one size share that of the largest among them.
        step = 1 << max(0, tokens.bit_length() - SIZE_BITS)
        key = (rounded := math.ceil(tokens / step) * step), output, asked.model, *asked.tier.items()
        if key not in self._estimates:
            counts = genai_prices.Usage(input_tokens=rounded, output_tokens=output)
            self._estimates[key] = self._priced(counts, asked.tier, *self._names_of(asked)).cost
        return Usage(input=tokens, output=output, cost=self._estimates[key])

    def usage(self, asked: Asked, reply: ReplyReader) -> Usage | None:
        """Return what a reply says was used so far, or None if it does not say."""
        figures, tier = reply.figures, {**asked.tier, **reply.tier}
        names = [reply.model, *self._names_of(asked)]

        def priced(parts: Sequence[object]) -> Iterator[Usage]:
            for part in parts:
                if counts := self._counts(part, reply.api):
                    yield self._priced(counts, tier, text_field(part, "model"), *names)

        # Anthropic's own totals leave out the iterations that compacted the conversation.
        ways = (list(priced(parts)) for parts in ([figures], items_field(figures, "iterations")))
        sums = [reduce(added, parts) for parts in ways if parts]
        if not sums:
            return None
        usage = max(sums, key=lambda usage: usage.tokens)
        is_whole = reply.is_final and usage.tokens > 0
        return usage.model_copy(update={"cost": _bill_in(figures) or usage.cost, "complete": is_whole})

    def _names_of(self, asked: Asked) -> list[str]:
        """Return the names under which a request's model may be listed. The run's may name its vendor too."""
        is_the_runs = not asked.model or self.model.endswith(f"/{asked.model}")
        return [asked.model, *([self.model] if is_the_runs else [])]

    def _counts(self, figures: object, api: str | None) -> genai_prices.Usage | None:
        if api is None:
            return None
        (vendor, flavour), reply = VENDORS[api], {"usage": figures, "usageMetadata": figures}
        for provider_id, address, api_flavor in ((None, self.address, api), (vendor, None, flavour)):
            with suppress(LookupError, ValueError):
                provider = get_snapshot().find_provider(None, provider_id, address)
                _, counts = provider.extract_usage(reply, api_flavor=api_flavor)
                # What a total has beyond its parts is reasoning, as behind a gateway to xAI.
                total = count_field(figures, "total_tokens") or count_field(figures, "totalTokenCount")
                rest = total - _count(counts, "input_tokens") - _count(counts, "output_tokens")
                return counts + genai_prices.Usage(output_tokens=rest) if rest > 0 else counts
        return None

    def _priced(self, counts: genai_prices.Usage, tier: Mapping[str, str], *models: str) -> Usage:
        """Return the usage with its cost, by the first of `models` that has a price."""
        cached = _count(counts, "cache_read_tokens")
        usage = Usage(
            input=max(0, _count(counts, "input_tokens") - cached),
            cached=cached,
            output=_count(counts, "output_tokens"),
            cache_write=_count(counts, "cache_write_tokens"),
            reasoning=_count(counts, "output_reasoning_tokens"),
        )
        if self.given:
            return usage.model_copy(update={"cost": self.given.cost_of(usage)})
        listed = next(filter(None, (self._listed(counts, model, **tier) for model in models)), None)
        return usage.model_copy(update={"cost": listed and round(float(listed.total_price), COST_DIGITS)})

    def _listed(self, counts: genai_prices.Usage, model: str, **tier: str) -> PriceCalculation | None:
        vendor, _, name = model.partition("/")
        price = partial(calc_price, counts, price_context=tier)
        ways = [partial(price, model, provider_api_url=self.address)] if self.address else []
        ways += [partial(price, name, provider_id=vendor)] if name else []
        ways += [partial(price, model.rpartition("/")[2])]
        for way in ways if model else ():
            with suppress(LookupError, ValueError):
                return way()
        return None


def _count(counts: genai_prices.Usage, kind: str) -> int:
    return int(counts.reported_value(kind))


def _bill_in(figures: object) -> float:
    """Return OpenRouter's charge, with that of the provider where the user has brought a key for it."""
    upstream = field(figures, "is_byok") and field(figures, "cost_details", "upstream_inference_cost")
    charges = (field(figures, "cost"), upstream)
    return round(sum(one for one in charges if isinstance(one, int | float) and 0 < one < 1e9), COST_DIGITS)
