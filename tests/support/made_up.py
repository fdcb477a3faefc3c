"""Secrets for tests. They are computed, so that no scanner finds one in the source."""

import random
import string


def made_up(seed, length=32, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(seed).choices(alphabet, k=length))
