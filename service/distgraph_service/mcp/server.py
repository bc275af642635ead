"""Offer the tools over standard input and output, or over HTTP. Either way the scheduler runs them."""

import inspect
import json
import logging
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from distgraph import CutShortError, DistgraphError, ParserError, StoreError
from distgraph_service.mcp.tools import TOOLS
from distgraph_service.running.log import log_fault
from distgraph_service.running.memories import NAME_KEY
from distgraph_service.running.scheduler import Scheduler

_TO_READ = "A long-term memory. Call recall before answering anything that may depend on what it holds."
_TO_WRITE = " Call remember for what should outlast this conversation."
_log = logging.getLogger("distgraph.service")


def create_server(scheduler: Scheduler) -> Server[Any]:
    """A read-only memory is offered no tool that writes."""
    tools = {
        name: tool for name, tool in TOOLS.items() if not (tool.writes and scheduler.memories.main.read_only)
    }
    listed = [
        types.Tool(
            name=name,
            description=" ".join(inspect.cleandoc(tool.__doc__ or "").split()),
            input_schema={
                key: value for key, value in tool.model_json_schema().items() if key != "description"
            },
            annotations=types.ToolAnnotations(
                read_only_hint=not tool.writes, destructive_hint=tool.writes, open_world_hint=False
            ),
        )
        for name, tool in tools.items()
    ]

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed)

    async def call_tool(
        context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if not (tool := tools.get(call.name)):
            return _refusal(
                "this memory is read-only" if call.name in TOOLS else f"the tools are {', '.join(tools)}"
            )
        name = context.request.scope[NAME_KEY] if context.request else None
        try:
            work = tool.model_validate(call.arguments or {})
            result = await scheduler.run(work, "write" if tool.writes else "quick", name)
        except ValidationError as error:
            return _refusal(
                "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:3])
            )
        except (DistgraphError, HTTPException) as error:
            if isinstance(error, StoreError | ParserError | CutShortError | HTTPException):
                _log.warning("the tool %s failed: %s", call.name, type(error).__name__)
            return _refusal(str(error))
        except Exception as error:
            log_fault(f"the tool {call.name}", error)
            return _refusal("the memory failed; its log says where")
        text = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=result)

    return Server(
        "distgraph",
        version=version("distgraph"),
        instructions=_TO_READ + _TO_WRITE * ("remember" in tools),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def over_stdio(server: Server[Any]) -> None:
    """Until the client closes its end."""
    async with stdio_server() as (received, sent):
        await server.run(received, sent, server.create_initialization_options())


async def over_http(server: Server[Any], scope: Scope, receive: Receive, send: Send) -> None:
    """One request. There are no sessions, so any process may answer, and a host program needs no start-up hook."""
    manager = StreamableHTTPSessionManager(server, stateless=True, json_response=True)
    async with manager.run():
        await manager.handle_request(scope, receive, send)


def _refusal(reason: str) -> types.CallToolResult:
    printable = reason.encode(errors="backslashreplace").decode()
    return types.CallToolResult(content=[types.TextContent(text=printable)], is_error=True)
