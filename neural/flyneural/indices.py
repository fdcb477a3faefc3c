"""Telling indices from ids, which are numbers of the same size in MANC, MaleCNS and the hemibrain.

A plain number is an id. Indices carry a mark, which lasts through slicing, sampling, joining and `tolist`.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flyneural.errors import BrainError

MARK = "flyneural.indices"
JOINS = (np.concatenate, np.hstack, np.append, np.union1d, np.intersect1d, np.setxor1d)
EXACT_IN_FLOAT = 10**15


class Index(int):
    """This is one item of `Indices`."""


class Indices(np.ndarray[Any, np.dtype[Any]]):
    """This is an array of cells by their rank among a brain's ids, as `Brain.select` gives it."""

    def __new__(cls, numbers: ArrayLike) -> Self:
        array = np.asarray(numbers) if np.size(numbers) else np.zeros(0, np.intp)
        # The dtype is marked too, as NumPy's random choices keep it and drop the class.
        return array.view(np.dtype(array.dtype, metadata={MARK: True})).view(cls)

    def __getitem__(self, key: Any) -> Any:
        item: Any = super().__getitem__(key)
        return Index(item) if isinstance(item, np.integer) else item

    def __iter__(self) -> Iterator[Any]:
        yield from self.tolist()

    def tolist(self) -> Any:
        items: Any = super().tolist()
        return list(map(Index, items)) if self.ndim == 1 and self.dtype.kind in "iu" else items

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Give plain results for comparisons and sums."""
        return array[()] if return_scalar else array.view(np.ndarray)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        result = super().__array_function__(function, types, args, kwargs)
        if function not in JOINS or not isinstance(result, np.ndarray):
            return result
        parts = args[0] if function in JOINS[:2] else args[:2]
        return Indices(result) if all(map(are_indices, parts)) else np.asarray(result, result.dtype.str)


def are_indices(cells: Any) -> bool:
    if isinstance(cells, list | tuple | set | frozenset):
        return all(map(are_indices, cells))
    marks = getattr(getattr(cells, "dtype", None), "metadata", None)
    return isinstance(cells, Index | Indices) or MARK in (marks or {})


def indices_of(cells: Any, ids: NDArray[np.int64]) -> Indices:
    """Return the indices of cells that are given as numbers, in their order. `ids` are the brain's.

    Where every id is too large to be an index, as in FlyWire, small plain numbers can only be indices.
    """
    numbers = whole_numbers(cells)
    if are_indices(cells) or numbers.max(initial=0) < len(ids) <= ids[0]:
        if not 0 <= numbers.min(initial=0) <= numbers.max(initial=0) < len(ids):
            raise BrainError(
                f"This brain has indices from 0 to {len(ids) - 1:,}. Get them from its select()."
            )
        return Indices(numbers.astype(np.intp))
    found = np.searchsorted(ids, numbers).clip(max=len(ids) - 1)
    if len(unknown := numbers[ids[found] != numbers]):
        raise BrainError(
            f"Plain numbers are ids, and this brain lacks {len(unknown):,} of the {len(numbers):,} given, "
            f"such as {unknown[0]}. Ids change between releases. Mark indices as flyneural.Indices(numbers)."
        )
    return Indices(found)


def whole_numbers(cells: Any) -> NDArray[np.int64]:
    if isinstance(cells, Sequence | set | frozenset) and not isinstance(cells, str):
        cells = list(cells)
        if any(isinstance(one, np.ndarray) for one in cells):
            cells = [number for one in cells for number in (one if np.ndim(one) else [one])]
        if len({isinstance(one, Index) for one in cells}) > 1:
            raise BrainError("These cells mix indices with plain numbers, which are ids. Give one kind.")
    numbers = np.atleast_1d(np.asarray(cells))
    if numbers.dtype.kind == "O":
        numbers = np.array([np.nan if one is None else one for one in numbers.tolist()])
    if (
        numbers.dtype.kind == "f"
        and not ((numbers == np.floor(numbers)) & (abs(numbers) < EXACT_IN_FLOAT)).all()
    ):
        raise BrainError(
            "Some of these ids are missing, or were rounded as floating-point numbers. "
            "Drop empty values, and read ids as text or 64-bit integers."
        )
    if numbers.ndim != 1 or numbers.dtype.kind not in "iuf":
        raise BrainError("Cells are given here as a list of ids, or as indices from brain.select().")
    return numbers.astype(np.int64)
