"""The few variables of the user's that agents and sandboxed tests inherit."""

import os
import re

PROXY = re.compile(r"(?i)(HTTPS?|ALL|NO)_PROXY")
# Each of these names files that a sandbox must show.
PLACES = (
    *("GOMODCACHE", "GOROOT", "JAVA_HOME", "NODE_PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "PKG_CONFIG_PATH"),
    *("ASDF_DATA_DIR", "MISE_DATA_DIR", "PYENV_ROOT", "RUSTUP_HOME", "VOLTA_HOME"),
    *("CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "SSL_CERT_DIR", "SSL_CERT_FILE"),
)
_SETTINGS = re.compile(
    r"PATH|HOME|TMPDIR|LANG|LC_\w+|TZ|SHELL|USER|LOGNAME|CI|VIRTUAL_ENV|CONDA_PREFIX|PYENV_VERSION"
    r"|GO(PATH|FLAGS|TOOLCHAIN|OS|ARCH|EXPERIMENT|WORK)|CGO_\w+|CARGO_HOME|RUST(FLAGS|UP_TOOLCHAIN)"
    r"|CC|CXX|(C|CXX|CPP|LD)FLAGS"
)


def usual_variables() -> dict[str, str]:
    """Return the user's locale, proxies and certificates, and where the toolchains are."""
    return {
        name: value
        for name, value in os.environ.items()
        if name in PLACES or _SETTINGS.fullmatch(name) or PROXY.fullmatch(name)
    }
