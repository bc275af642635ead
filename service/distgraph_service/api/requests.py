"""What requests may hold."""

from dataclasses import fields
from email.message import Message
from typing import Annotated, Any, Literal, TypeVar, cast

from fastapi import HTTPException, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from distgraph import InputError, Memory
from distgraph.options import Measure, Options, OptionValues, Role, Weights
from distgraph_ingest.reading.files import check_encoding, decoded

T = TypeVar("T")

_HELP = {option.name: option.metadata["help"] for option in fields(Options)}

BODIES: dict[str, dict[str, Any]] = {}  # see `component`

Source = Annotated[
    str, Field(description="A word, a plain phrase or a bracketed one.", examples=["slice bread"])
]
Target = Annotated[str, Field(description="Likewise.", examples=["knife"])]


WHERE: Any = Field(
    [], description="A condition on metadata, such as year>=1990. Repeat it for several that must all hold."
)
VERSUS_WHERE: Any = Field([], description="Likewise, for the documents to compare with.")
POS: Any = Field(None, description="Only nouns, or propn, verb, adj, adv or adp.")


class Strict(BaseModel):
    """A misspelled name is refused, for it would otherwise change the answer in silence."""

    model_config = ConfigDict(extra="forbid")


class SubsetQuery(Strict):
    """A query that may be asked of some documents alone."""

    where: list[str] = WHERE

    def of(self, memory: Memory) -> Memory:
        return memory.subset(self.where) if self.where else memory


class TableQuery(SubsetQuery):
    """One whose result is a table."""

    format: Literal["json", "csv"] = "json"


class OptionsQuery(SubsetQuery):
    """`Options`, as query parameters."""

    measure: Measure | None = Field(None, description=_HELP["measure"])
    role: Role | None = Field(None, description=_HELP["role"])
    weights: Weights | None = Field(None, description=_HELP["weights"])
    extra_steps: int | None = Field(None, description=_HELP["extra_steps"])
    order: str | None = Field(None, description=_HELP["order"])
    decay: float | None = Field(None, description=_HELP["decay"])
    steps: int | None = Field(None, description=_HELP["steps"])
    percentile: bool | None = Field(None, description=_HELP["percentile"])

    def options(self) -> OptionValues:
        return cast(OptionValues, {name: getattr(self, name) for name in _HELP})


def media_type(request: Request) -> str:
    """The type of the body, which is plain text unless the request says otherwise."""
    return _content_type(request).get_content_type()


def charset(request: Request) -> str:
    """How the request says that its body is encoded."""
    return _content_type(request).get_content_charset("utf-8")


def read_text(body: bytes, encoding: str) -> str:
    """A body as text. A byte-order mark overrules `encoding`."""
    try:
        check_encoding(encoding)
        return "".join(decoded([body] if body else [], encoding, "the body"))
    except InputError as error:
        raise InputError(
            f"the body is not {encoding} text. Name its encoding, as in text/plain; charset=cp1252, "
            "or upload it as multipart/form-data."
        ) from error


def read_json(request: Request, body: bytes, shape: TypeAdapter[T]) -> T:
    """Check a JSON body. FastAPI would do this on the event loop, where a large one would hold up all requests."""
    if media_type(request) != "application/json":
        raise HTTPException(415, "send the body with the header `Content-Type: application/json`")
    try:
        return shape.validate_json(body.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        raise RequestValidationError(error.errors(include_input=False)) from error


def component(name: str, schema: dict[str, Any]) -> dict[str, str]:
    """Name the schema of a body, so that a generated client has a class for it, and refer to that."""
    BODIES[name] = schema | {"title": name}
    return {"$ref": f"#/components/schemas/{name}"}


def documented_body(**schemas: Any) -> dict[str, Any]:
    """OpenAPI for a body that the endpoint reads itself: `json` or `form`. Generators of clients refuse text types."""
    types = {"json": "application/json", "form": "multipart/form-data"}
    return {
        "requestBody": {
            "required": True,
            "content": {types[kind]: {"schema": schema} for kind, schema in schemas.items()},
        }
    }


def _content_type(request: Request) -> Message:
    message = Message()
    message["content-type"] = request.headers.get("content-type", "text/plain")
    return message
