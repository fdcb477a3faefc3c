"""Finds secrets whose values are not known, by their shape and by the words before them.

detect-secrets knows vendors' keys, key files and quoted passwords in code. The patterns here are for what it
does not look at: commands and their output. Only its patterns and its measure of entropy are used, never
its scan, which may send a secret to the vendor to try it, and obeys comments that say to overlook one.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import zip_longest

from flyorch.privacy.secret_sources import URL_LOGIN, looks_random, names_a_setting, words_of

Span = tuple[int, int]

CONTEXT = 200  # characters on either side of a lead; some of the detector's patterns are slow on a long line
SHORTEST_RANDOM = 20
LONGEST_KEY = 15_000

_WORD = re.compile(r"(?<![\w+/-])[\w+/-]{12,}+={0,2}", re.ASCII)
_UNLIKE_A_NAME = re.compile(r"[A-Za-z0-9]{20}|\d[A-Za-z]+\d|[a-z]\d+[A-Z]|[A-Z]\d+[a-z]|\d{8}")
_CHECKSUM = re.compile(r"(?:\bh1:|sha\d+[=:])\Z")
_KEY_LINE = re.compile(r"[A-Za-z0-9+/]{16}|\n[A-Za-z0-9+/=]+\r?\n-----")
_KEY_ENDING = re.compile(r"END [A-Z0-9 ]*PRIVATE KEY")
_REST_OF_TOKEN = re.compile(r"(?:\.?[\w+/-])*+=*", re.ASCII)
_UNBROKEN = r"(?=[\w-]{0,40}?(?:[A-Za-z]{20}|(?=[A-Za-z]{0,20}\d)[A-Za-z0-9]{12}))"  # unlike hf_hub_url_v2
_NOT_YET_IN_DETECTOR = re.compile(
    rf"\b(?:(?:sk|pk|rk|xox[a-z]|gh[opusr]|github_pat|hf|npm|ses)[-_]{_UNBROKEN}|AIza)[\w-]{{12,}}"
    r"|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"  # as agents name their sessions
)

_SECRET_WORD = (
    r"(?:api.?key|access.?key|private.?key|secret|token|pass(?:w(?:or)?d|phrase)|credential|authorization)"
)
_BECOMES = (
    r"""(?:\\?["']\]?)?(?::[ ]?[\w.\[\]| ]{1,40}(?= =))?"""  # the name's closing quote, and a type annotation
    r"[ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:))[ \t]{0,40}"
)
_SCHEME = r"(?:bearer|basic|token|digest) "
_QUOTED = r"""[bfru]?(?:\\"([^"\n]*?)\\"|"((?:\\.|[^"\\\n])*+)"|'((?:\\.|[^'\\\n])*+)')"""
# A constant, a type, a call or a subscript is code, and a secret is none of them.
_NOT_CODE = (
    r"(?!(?:none|null|nil|true|false|undefined|str|string|bytes|int|bool|boolean|any|new|await|\d{1,3}|0x\w\w)"
    r"(?![^\s,;:|)\]}])|[\w.]{1,60}[(\[]|[=>(\[{]|`[\w -]{0,30}\$\{)"
)
_VALUE = rf"""(?:{_QUOTED}|{_NOT_CODE}["'`]?([^\s,;]*[^\s,;)\]}}"'`\\]))"""
_ASSIGNED = re.compile(
    rf"(?i)(?>(?P<name>{_SECRET_WORD}(?:[_-]\w{{1,30}})?|_(?:key|pass|pwd|auth))"
    rf"(?P<sign>{_BECOMES})(?P<scheme>(?<!= ){_SCHEME})?){_VALUE}"
)
_FILLED_IN_LATER = re.compile(
    rf"(?i)(?:{_SCHEME})?(?:\$[{{(]|[\w -]*\{{[\w.{{ ]+[}}(\[]|(?-i:\$[A-Z_]+|%[sv]|\W*)\Z)"
)
_ONLY_WORDS = re.compile(r"[A-Za-z_./ *&!?<>-]+[:)]*")
_PASSWORD_WORDS = {"password", "passwd", "passphrase", "pass", "pwd", "secret"}
_ARGUMENT = rf"(?:{_QUOTED}|((?:\\.|[^\s\"'`])+))"
# Each with a lead that is quick to look for. The secret is the last group that takes part in the match.
_IN_CONTEXT = [
    (lead, re.compile(pattern))
    for lead, pattern in (
        ("--", rf"(?i)--[\w-]{{0,30}}{_SECRET_WORD} +(?!-){_VALUE}"),
        ("bearer ", r"(?im)\bbearer (?![a-z]{1,14}\.?(?:[\s,;\"')]|$))([\w.~+/=|:-]+)"),
        ("cookie:", r"""(?i)cookie: *([\w.-]+=[^\n"']+)"""),
        (
            ":",
            r"""-(?<!\S-)(?:[fiIkLsSv]{0,4}[uU] *|-(?:proxy-)?user[ =]+|-auth[ =]+)(?!\d+:\d+\b)"""
            r"""(?:"([^"\n:]*:[^"\n]*)"|'([^'\n:]*:[^'\n]*)'|([\w.@\\-]*:(?!//)[^\s"'`]*))""",
        ),
        ("mysql", rf"\bmysql\w* [^\n|;]{{0,200}}?(?<= )-p{_ARGUMENT}"),
        ("-p", rf"(?:sshpass|(?:docker|podman) login)\b[^\n|;]{{0,200}}? -p *{_ARGUMENT}"),
        ("redis-cli", rf"redis-cli\b[^\n|;]{{0,200}}? -a +{_ARGUMENT}"),
        ("login", rf"\blogin[ \t]+\S+\s+password[ \t]+{_ARGUMENT}"),  # .netrc
        (
            ":",  # .pgpass, and not an IPv6 address
            r"""(?m):(?<=[\w*]:)(?:\d{4,5}|\*):(?![0-9a-f]{1,4}:[0-9a-f]{1,4}:)(?:[A-Za-z_*][\w.@*-]*:){2}"""
            r"""([^\s"']\S*?)(?=["']?(?:\s|$))""",
        ),
        ("'", rf"(?:PASSWORD|IDENTIFIED BY) +{_QUOTED}"),
        ("</", rf"(?i)<\w{{0,30}}{_SECRET_WORD}>([^<\n]+)</"),
        ("=", r"""[?&](?i:key|sig|signature|x-amz-signature|code)=([\w%+/.=-]{12,})"""),
    )
]


class _Detector:
    def __init__(self) -> None:
        """Import detect-secrets on first need, which the name of a task or a model seldom brings."""
        from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
        from detect_secrets.plugins import keyword
        from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString
        from detect_secrets.plugins.private_key import PrivateKeyDetector

        # An IP address is no secret, and looks like a version. URL_LOGIN finds more than BasicAuthDetector.
        left_out = ("IPPublicDetector", "BasicAuthDetector", "PrivateKeyDetector")
        kinds: list[type] = list(get_mapping_from_secret_type_to_class().values())
        plugins = (kind() for kind in kinds if kind.__name__ not in left_out)
        self.tokens = [pattern for plugin in plugins for pattern in getattr(plugin, "denylist", ())]
        self.passwords = keyword.QUOTES_REQUIRED_DENYLIST_REGEX_TO_GROUP
        self.password_word = re.compile("|".join(keyword.DENYLIST))
        self.key_heading = "|".join(heading.pattern for heading in PrivateKeyDetector.denylist)
        self._entropy = Base64HighEntropyString()

    def has_high_entropy(self, word: str) -> bool:
        return self._entropy.calculate_shannon_entropy(word) > self._entropy.entropy_limit


_detector = cache(_Detector)


def secret_spans(text: str) -> Iterator[Span]:
    """Yield where secrets are, in no order. Spans may overlap, and none reaches past the end of a line."""
    lowered = _lowered(text)
    yield from _private_keys(text)
    yield from _tokens(text)
    yield from _passwords(text, lowered)
    yield from ((found.start(1), found.end() - 1) for found in URL_LOGIN.finditer(text))
    for lead, pattern in _IN_CONTEXT:
        if lead in lowered:
            yield from (found.span(found.lastindex or 0) for found in pattern.finditer(text))


def _lowered(text: str) -> str:
    """Lower the text with each character in its place, which `lower` alone would not keep for one letter."""
    return text.replace("\u0130", "i").lower()


def _private_keys(text: str) -> Iterator[Span]:
    """Find keys word by word, so that the quotes or comment signs around them stay and code still parses."""
    if "PRIVATE KEY" not in text and "PuTTY" not in text:
        return
    headings = list(re.finditer(rf"BEGIN [A-Z ]*PRIVATE KEY|{_detector().key_heading}", text))
    for heading, following in zip_longest(headings, headings[1:]):
        start = heading.end()
        limit = min(start + LONGEST_KEY, following.start() if following else len(text))
        if not _KEY_LINE.search(text, start, start + CONTEXT):
            continue  # it is only spoken of
        # With no end in sight, ordinary words may follow what was printed of it.
        ending = _KEY_ENDING.search(text, start, limit)
        words = re.compile(rf"\\[nr]|([A-Za-z0-9+/=]{{{3 if ending else 16},}})")
        yield from (word.span(1) for word in words.finditer(text, start, ending.start() if ending else limit))


def _tokens(text: str) -> Iterator[Span]:
    leads = []
    for word in _WORD.finditer(text):
        if _is_random(word[0]) and not _CHECKSUM.search(text, max(0, word.start() - 8), word.start()):
            yield word.start() + (text[word.start() - 1 : word.start() + 1] in ("\\n", "\\t")), word.end()
        if _UNLIKE_A_NAME.search(word[0]):
            leads.append(word.span())
        yield from (found.span() for found in _NOT_YET_IN_DETECTOR.finditer(text, *word.span()))
    last = range(0)
    for start, end in _vendors_tokens(text, leads):
        if start not in last:  # a pattern may stop short of its token's end
            rest = _REST_OF_TOKEN.match(text, end)
            last = range(start, rest.end() if rest else end)
            yield last.start, last.stop


def _vendors_tokens(text: str, leads: list[Span]) -> Iterator[Span]:
    for offset, part in _around(text, leads):
        for found in (found for pattern in _detector().tokens for found in pattern.finditer(part)):
            # A pattern may take in the name before a token, and a short group is only the token's prefix.
            group = next((n for n, value in enumerate(found.groups(), 1) if len(value or "") >= 16), 0)
            token = found[group].strip().strip('=:"')
            start = offset + part.index(token, found.start(group))
            is_within_word = text[start - 1 : start].isalnum() and text[start - 2 : start - 1] != "\\"
            if not is_within_word and (len(token) >= SHORTEST_RANDOM or not token.isalpha()):
                yield start, start + len(token)


def _is_random(word: str) -> bool:
    """Whether a word looks like a key. Lower-case hex is far more often a commit or a checksum."""
    word = re.sub(r"\b[0-9a-f]{32,}\b", "", word)
    if len(word) < SHORTEST_RANDOM or word.islower() or word.isupper() or re.match(r"sha\d+-", word):
        return False
    if looks_random(word):
        return any(map(str.isdigit, word)) or _detector().has_high_entropy(word)
    return looks_random(word, longest_run=4) and _detector().has_high_entropy(word)


def _passwords(text: str, lowered: str) -> Iterator[Span]:
    leads = [
        lead.span() for lead in re.finditer("key|secret|token|pass|pwd|credential|auth|contras", lowered)
    ]
    for offset, part in _around(text, leads, whole_lines=True):
        for found in _ASSIGNED.finditer(part):
            if not _is_harmless(found):
                start, end = found.span(found.lastindex or 0)
                yield offset + start, offset + end
    for offset, part in _around(text, leads):
        if re.search("[\"'`]", part) and _detector().password_word.search(part.lower()):
            for pattern, group in _detector().passwords.items():
                spans = (found.span(group) for found in pattern.finditer(part))
                yield from ((offset + start, offset + end) for start, end in spans)


def _is_harmless(assigned: re.Match[str]) -> bool:
    name, value = assigned["name"], assigned[assigned.lastindex or 0]
    if names_a_setting(name) or _FILLED_IN_LATER.match(value):
        return True
    is_shell = name.isupper() and assigned["sign"] == "="
    if is_shell or assigned["scheme"] or looks_random(value) or not _ONLY_WORDS.fullmatch(value):
        return False
    return _is_code_or_prose(assigned, words_of(name), value)


def _is_code_or_prose(assigned: re.Match[str], name: list[str], value: str) -> bool:
    """Most words that follow `token =` are another name. A password is more often a word than a token is."""
    is_password = not _PASSWORD_WORDS.isdisjoint(name)
    if name[-1] in words_of(value) or not (is_password or re.search(rf"{_SECRET_WORD}\Z", "_".join(name))):
        return True  # password = new_password, sort_key = "name", token_kind = "word"
    if assigned.lastindex != _ASSIGNED.groups:  # quoted
        return False
    sign, after = assigned["sign"], assigned.string[assigned.end() : assigned.end() + 30]
    if re.search(r"[a-z][A-Z]|\w\.\w|^[_*&!]|<", value) or (value.istitle() and re.match(r" \w+ ", after)):
        return True
    return not (is_password or sign == "=" or (sign == ": " and not after.strip()))


def _around(text: str, leads: list[Span], whole_lines: bool = False) -> Iterator[tuple[int, str]]:
    """Yield the part of its line around each lead, and where that starts. Near leads share a part."""
    covered = -1
    reach = len(text) if whole_lines else CONTEXT
    for lead_start, lead_end in leads:
        if lead_end <= covered:
            continue
        first, last = max(0, lead_start - reach), min(lead_end, lead_start + reach) + 2 * reach
        start, end = max(first, text.rfind("\n", first, lead_start) + 1), text.find("\n", lead_start, last)
        covered = end if end >= 0 else last - reach
        yield start, text[start : end if end >= 0 else last]
