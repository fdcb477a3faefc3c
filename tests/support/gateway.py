"""A proxy on loopback that answers as the scripted model for every HTTPS host, and forwards nothing."""

import ssl
import tempfile
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.model import Handler, ScriptedModel

PEM = serialization.Encoding.PEM


def certificate(name, key, signer, extension):
    subject, issuer = (x509.Name.from_rfc4514_string(f"CN={one}") for one in (name, "authority"))
    now = datetime.now(UTC)
    span = now - timedelta(days=1), now + timedelta(days=1)
    builder = x509.CertificateBuilder(issuer, subject, key.public_key(), x509.random_serial_number(), *span)
    for one in (
        extension,
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()),
        x509.KeyUsage(True, False, False, False, False, key is signer, False, False, False),
    ):
        builder = builder.add_extension(one, critical=isinstance(one, x509.BasicConstraints))
    return builder.sign(signer, hashes.SHA256()).public_bytes(PEM)


class Tunnel(Handler):
    def do_CONNECT(self):  # noqa: N802
        self.begin(200, {})
        context = self.server.context_for(self.path.partition(":")[0])
        with context.wrap_socket(self.connection, server_side=True) as inner:
            Handler(inner, self.client_address, self.server)
        self.close_connection = True


class Gateway(ScriptedModel):
    """Only a client that trusts the file `authority` can talk through it."""

    def __init__(self, folder):
        super().__init__(lambda prompt: ["Done."])
        self.RequestHandlerClass = Tunnel
        self.root, self.authority = self.url.removesuffix("/v1"), folder / "authority.pem"
        self._signer, self._key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
        may_sign = x509.BasicConstraints(True, None)
        self.authority.write_bytes(certificate("authority", self._signer, self._signer, may_sign))
        self.variables = dict.fromkeys(["HTTPS_PROXY", "HTTP_PROXY"], self.root) | {"NO_PROXY": "127.0.0.1"}
        self.variables |= dict.fromkeys(["NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE"], str(self.authority))

    def context_for(self, host):
        names = x509.SubjectAlternativeName([x509.DNSName(host)])
        key = self._key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        with tempfile.NamedTemporaryFile() as file:
            file.write(certificate("server", self._key, self._signer, names) + key)
            file.flush()
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(file.name)
        return context
