"""The requests that a file sends, through the project's own wrappers too, and the pages that it links to."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.codebase.codebase import Codebase, Reader
from leadtech_bmad_mcp.codebase.routes.calls import UrlUse, read_links, read_url_calls
from leadtech_bmad_mcp.codebase.routes.model import ANY_METHOD, HTTP_METHODS
from leadtech_bmad_mcp.codebase.routes.named_values import ENV_MARK, NamedValue, NamedValues
from leadtech_bmad_mcp.codebase.routes.urls import HOLE, REST, literals_of, url_of
from leadtech_bmad_mcp.codebase.routes.values import EMPTY_TEXT, OTHER, Value

_FETCH = re.compile(r"(?:window\.|globalThis\.)?fetch|\$fetch|ofetch")
_ONE_METHOD = {"navigator.sendBeacon": "POST", "window.navigator.sendBeacon": "POST", "EventSource": "GET"}
_CLIENT_PACKAGES = ("axios", "ky")
_PUBLIC_START = r"(?:NEXT_PUBLIC_|VITE_|EXPO_PUBLIC_|REACT_APP_|VUE_APP_|NUXT_PUBLIC_|PUBLIC_)?"
_SERVER_VARIABLE = re.compile(_PUBLIC_START + r"(?:API|BACKEND|SERVER)(?:_BASE(?:_URL)?|_URL|_HOST|_ORIGIN)")
_SITE_VARIABLE = re.compile(_PUBLIC_START + r"(?:APP|SITE|BASE|NEXTAUTH)(?:_BASE)?_URL")
_SOME_API_VARIABLE = re.compile(
    r"(?:\w*PUBLIC|VITE|REACT_APP|VUE_APP)_\w*API\w*|\w*(?:BACKEND|INTERNAL)\w*|API_\w*URL\w*"
)
_CLIENT_NAME = re.compile(
    r"(?i)(?:api|http|axios|request|instance)(?:client|service|instance|fetch|call)?$|(?:^|\.)client$"
)
_MAKES_CLIENT = ("axios.create", "ky.create", "ky.extend")
_FACTORY_NAME = re.compile(r"(?:create|make|build)[A-Z]")
_UNKNOWN_START = re.compile(r"\{\*?\}(?=/\w)")
_LOCAL_ORIGIN = re.compile(r"https?://(?:localhost|127\.0\.0\.1):(\d+)")
_NOT_GIVEN = Value("object")
_DEEPEST = 4

Arguments = Mapping[str, Value]


class Address(Struct, frozen=True):
    """Where a request or a link goes."""

    url: str
    base: Literal["page", "server", "port", "unknown"]
    """The page's own origin, a variable that names the project's server, a port of this machine, or unread."""
    port: str = ""

    @property
    def title(self) -> str:
        return self.url.removeprefix("/" + REST).removesuffix("/" + REST).replace(HOLE, "{…}")


class Request(Struct, frozen=True):
    method: str
    """ANY_METHOD where it is not known."""
    address: Address
    line: int
    query: tuple[str, ...] = ()
    """The names of the query's parameters, as far as the call writes them out."""
    client: str = ""
    """The name of what sends it, and of its base URL. The requests of one client go to one server."""

    @property
    def title(self) -> str:
        return self.address.title if self.method == ANY_METHOD else f"{self.method} {self.address.title}"


class Clients:
    """Get it with `codebase.view(Clients)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._definitions = codebase.view(NamedValues)

    def requests_in(self, path: str) -> Iterator[Request]:
        """Those whose path is known, and that may go to the project's own server."""
        for use in self._codebase.facts(read_url_calls, path) or ():
            for method, text in self._sent_by(use.value, path, {}, 0):
                address = _address_of(text)
                if address is not None:
                    yield Request(method, address, use.line, _query_names(use.value, text), _client_of(use.value))

    def links_in(self, path: str, reader: Reader[list[UrlUse]] = read_links) -> Iterator[Request]:
        for use in self._codebase.facts(reader, path) or ():
            text = self._definitions.text_of(self._without_origin(use.value), path)
            # The site's own address has no path, and Expo lets a link name its groups.
            text = re.sub(r"/\([\w,-]+\)", "", text.replace("}" + REST, "}", 1) if ENV_MARK.match(text) else text)
            address = _address_of(text)
            if address is not None and address.base == "page":
                yield Request("GET", address, use.line)

    def _without_origin(self, value: Value) -> Value:
        """The path in `new URL(path, request.url)`."""
        if value.text in ("URL", "URL.toString") and len(value.items) == 2:
            base = value.items[1]
            return value.items[0] if re.search(r"(?i)^req\w*\.|origin|nexturl", base.text) else OTHER
        return value

    def _sent_by(self, call: Value, path: str, arguments: Arguments, depth: int) -> list[tuple[str, str]]:
        """The method and the text of the URL of each request that a call sends."""
        given = [self._evaluated(item, path, arguments) for item in call.items[:4]]
        first, second = (*given, _NOT_GIVEN, _NOT_GIVEN)[:2]
        if call.text in _ONE_METHOD:
            return [(_ONE_METHOD[call.text], first.text)]
        if _FETCH.fullmatch(call.text) and self._definitions.find(path, call.text) is None:
            return [(_method_in(second), first.text)]
        owner, _, verb = call.text.rpartition(".")
        is_verb = verb.upper() in HTTP_METHODS
        client = owner if is_verb or verb == "request" else call.text
        base = self._base_of(path, client)
        if base is None:
            sent = self._sent_by_wrapper(call.text, path, given, depth)
            if sent or not (self._is_own_client(path, client) and first.text.startswith("/")):
                return sent
            # A client that cannot be read may have any method as its default.
            if not is_verb and "method" not in second.fields:
                return [(ANY_METHOD, _joined(HOLE, first.text))]
            base = HOLE
        if any("baseURL" in value.fields for value in given):
            return []
        if is_verb:
            return [(verb.upper(), _joined(base, first.text))]
        if first.kind == "object":
            return [(_method_in(first), _joined(base, first.fields.get("url", OTHER).text))]
        return [(_method_in(second), _joined(base, first.text))]

    def _is_own_client(self, path: str, name: str) -> bool:
        """Whether a name says that it is an HTTP client, and it is no package's."""
        if _FACTORY_NAME.match(name) and "." not in name:
            return False
        return _CLIENT_NAME.search(name) is not None and self._definitions.package_of(path, name) is None

    def _sent_by_wrapper(self, name: str, path: str, given: list[Value], depth: int) -> list[tuple[str, str]]:
        texts = [value.fields.get("url", value).text for value in given]
        urls = [text for text in texts if "/" in text]
        found = self._definitions.find(path, name) if urls and depth < _DEEPEST else None
        if found is None or found.value.kind != "function" or found.value.body is None:
            return []
        body = found.value.body
        arguments = self._bound(found, given)
        sent = []
        for use in self._codebase.facts(read_url_calls, found.path) or ():
            if body.line <= use.line <= body.last_line:
                sent += self._sent_by(use.value, found.path, arguments, depth + 1)
        # A wrapper may send other requests too, such as one that renews a token.
        sent = [(method, text) for method, text in dict.fromkeys(sent) if any(url in text for url in urls)]
        return sent if len(sent) == 1 else []

    def _base_of(self, path: str, client: str) -> str | None:
        """The base URL of a library's client, or None if the name is no such client."""
        if client in _CLIENT_PACKAGES and self._definitions.package_of(path, client) in (client, None):
            found = self._definitions.find(path, client)
            if found is None or found.value.kind == "name":
                return HOLE if self._has_default_base else ""
        found = self._definitions.find(path, client) if client else None
        options = self._options_of(found.value, found.path, {}, 0) if found else None
        if options is None:
            return None
        if options.kind != "object" or options.items or self._has_default_base:
            return HOLE
        return (options.fields.get("baseURL") or options.fields.get("prefixUrl", EMPTY_TEXT)).text

    def _options_of(self, made: Value, path: str, arguments: Arguments, depth: int) -> Value | None:
        """The options of the library's client that a call makes, through the project's own factories too."""
        if made.kind != "call" or depth == _DEEPEST:
            return None
        if made.text in _MAKES_CLIENT:
            return self._evaluated(made.argument(0) or _NOT_GIVEN, path, arguments)
        # A function that is given a new client adds its interceptors, and hands it back.
        if made.items and made.items[0].text in _MAKES_CLIENT:
            return self._options_of(made.items[0], path, arguments, depth)
        factory = self._definitions.find(path, made.text)
        if factory is None or factory.value.body is None or factory.value.body.result is None:
            return None
        given = [self._evaluated(item, path, arguments) for item in made.items]
        return self._options_of(factory.value.body.result, factory.path, self._bound(factory, given), depth + 1)

    def _bound(self, function: NamedValue, given: list[Value]) -> Arguments:
        """The value of each parameter of a function in one call."""
        defaults = {name: self._evaluated(value, function.path, {}) for name, value in function.value.fields.items()}
        return defaults | dict(zip(defaults, given, strict=False))

    @cached_property
    def _has_default_base(self) -> bool:
        """Whether the project sets a base URL after a client is made."""
        paths = [path for path in self._codebase.files_with("baseURL") if self._codebase.role(path) == "product"]
        return any(re.search(r"\.baseURL\s*=[^=]", self._codebase.text(path) or "") for path in paths)

    def _evaluated(self, value: Value, path: str, arguments: Arguments) -> Value:
        """A text, or an object with the texts that decide a request. Its `items` say that it may have others."""
        if value.kind == "parameter" and value.text in arguments:
            return arguments[value.text]
        if value.kind == "either" and value.items[1].kind == "object":
            return self._evaluated(value.items[0], path, arguments)
        if value.kind != "object":
            return Value("text", self._definitions.text_of(value, path, arguments))
        fields: dict[str, Value] = {}
        unknown = []
        for key in ("method", "url", "baseURL", "prefixUrl"):
            if key in value.fields:
                fields[key] = Value("text", self._definitions.text_of(value.fields[key], path, arguments))
        for item in value.items:
            spread = self._evaluated(item, path, arguments)
            if spread.kind != "object" or spread.items:
                unknown.append(OTHER)
            fields |= spread.fields
        return Value("object", items=tuple(unknown), fields=fields)


def _client_of(call: Value) -> str:
    """Return the name of the base URL that the call writes out, or else that of the client that it calls."""
    url = call.argument(0) or OTHER
    if url.kind == "joined" and url.items and url.items[0].kind != "text":
        base = url.items[0]
        return base.items[0].text if base.kind == "either" else base.text
    owner, _, verb = call.text.rpartition(".")
    return owner if verb.upper() in HTTP_METHODS else call.text


def _query_names(call: Value, text: str) -> tuple[str, ...]:
    names = re.findall(r"[?&](\w+)=", text)
    # Only axios is known to mean the query by `params`, and its options come last.
    options = call.items[-1] if call.items else OTHER
    has_body = call.last_name in ("post", "put", "patch")
    if call.last_name.upper() in HTTP_METHODS and len(call.items) == (3 if has_body else 2):
        names += options.fields.get("params", OTHER).fields
    return tuple(dict.fromkeys(names))


def _method_in(options: Value) -> str:
    if "method" in options.fields:
        method = options.fields["method"].text.upper()
        return method if method in HTTP_METHODS else ANY_METHOD
    return "GET" if options.kind == "object" and not options.items else ANY_METHOD


def _joined(base: str, text: str) -> str:
    if not base or text.startswith(("http", "{")) or not text:
        return text if not text.startswith("{") or not base else HOLE
    return f"{base.rstrip('/')}/{text.lstrip('/')}"


def _address_of(text: str) -> Address | None:
    unknown = _UNKNOWN_START.match(text)
    if unknown:
        address = _address_of(text[unknown.end() :])
        return Address(url_of(REST, address.url), "unknown") if address else None
    variable = ENV_MARK.match(text)
    local = _LOCAL_ORIGIN.match(text)
    start = variable or local
    rest = text[start.end() :] if start else text
    if not rest.startswith(("/", REST) if start else "/") or rest.startswith("//"):
        return None
    written = ENV_MARK.sub("", re.split(r"[?#]", rest)[0])
    # What is glued to the end of a path is a query or more of the path.
    url = url_of(re.sub(r"(?<=[^/])\{\}$", REST, written))
    if not literals_of(url):
        return None
    if local:
        return Address(url, "port", local[1])
    if variable is None or _SITE_VARIABLE.fullmatch(variable[1]):
        return Address(url, "page")
    if _SERVER_VARIABLE.fullmatch(variable[1]):
        return Address(url, "server")
    return Address(url, "unknown") if _SOME_API_VARIABLE.fullmatch(variable[1]) else None
