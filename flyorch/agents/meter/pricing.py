"""What tokens cost: at the user's prices, or else at the list prices that genai-prices ships."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

import genai_prices
from genai_prices import calc_price
from genai_prices.types import PriceCalculation

from flyorch.agents.destination import Destination
from flyorch.journal.budget import COST_DIGITS, Prices, Usage, describe_amount

SAMPLE_TOKENS = 1000  # few enough for a model's lowest tier


@dataclass(frozen=True)
class Pricing:
    model: str = ""
    address: str | None = None
    """A reseller has prices of its own."""
    given: Prices | None = None

    @classmethod
    def of(cls, destination: Destination, given: Prices | None) -> "Pricing":
        return cls(destination.model, destination.address if destination.server else None, given)

    @cached_property
    def prices(self) -> Prices | None:
        """For totals, which do not say how large each request was."""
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
        """Where the prices come from, and what they are."""
        if (prices := self.prices) is None:
            return None
        figures = ", ".join(f"{describe_amount('cost', price)} {kind}" for kind, price in prices)
        listed = None if self.given else self._listed(genai_prices.Usage(), self.model)
        origin = "the --price-* flags"
        if listed:
            model = f"{listed.provider.name}'s {listed.model.id}"
            origin = f"the list prices of {model} in genai-prices {genai_prices.__version__}"
        return f"{origin} ({figures}, for a million tokens)"

    def of_request(self, counts: genai_prices.Usage, *models: str) -> Usage:
        """The first of `models` that has a price counts, so a sub-agent pays for the model that it used."""

        def count(kind: str) -> int:
            return int(getattr(counts, kind, None) or 0)

        usage = Usage(
            input=max(0, count("input_tokens") - count("cache_read_tokens")),
            cached=count("cache_read_tokens"),
            output=count("output_tokens"),
            cache_write=count("cache_write_tokens"),
            reasoning=count("output_reasoning_tokens"),
        )
        if self.given:
            return usage.model_copy(update={"cost": self.given.cost_of(usage)})
        listed = next(filter(None, (self._listed(counts, model) for model in models)), None)
        return usage.model_copy(update={"cost": listed and round(float(listed.total_price), COST_DIGITS)})

    def _listed(self, counts: genai_prices.Usage, model: str) -> PriceCalculation | None:
        vendor, _, name = model.partition("/")
        ways = [partial(calc_price, counts, model, provider_api_url=self.address)] if self.address else []
        ways += [partial(calc_price, counts, name, provider_id=vendor)] if name else []
        ways += [partial(calc_price, counts, model.rpartition("/")[2])]
        for way in ways if model else ():
            with suppress(LookupError, ValueError):
                return way()
        return None
