"""A LangChain retriever over a memory. It needs the extra `langchain`."""

from dataclasses import asdict
from typing import Any

from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables.config import run_in_executor
from pydantic import ConfigDict

from distgraph.errors import NotFoundError
from distgraph.memory import Memory
from distgraph.options import DEFAULT_NAME
from distgraph.query.filters import read_filter
from distgraph.results.recalled import Recalled


class DistgraphRetriever(BaseRetriever):
    """Gives the `k` passages that `Memory.recall` does. `invoke` also takes `k` and `where`.

    A call's `where` narrows the retriever's own, and never replaces it.
    """

    model_config = ConfigDict(extra="forbid")  # a filter under another name must not be passed over

    memory: Memory
    k: int = 4
    where: str | list[str] | dict[str, Any] | None = None

    def _get_relevant_documents(
        self,
        query: str,
        *,
        run_manager: CallbackManagerForRetrieverRun,
        k: int | None = None,
        where: Any = None,
    ) -> list[Document]:
        conditions: list[Any] = [*read_filter(self.where), *read_filter(where)]
        try:
            return list(
                map(_document, self.memory.recall(query, self.k if k is None else k, where=conditions))
            )
        except NotFoundError:
            if self.memory.name == DEFAULT_NAME:  # then its path is likely wrong
                raise
            return []  # a user of whom nothing is remembered yet

    async def _aget_relevant_documents(
        self,
        query: str,
        *,
        run_manager: AsyncCallbackManagerForRetrieverRun,
        k: int | None = None,
        where: Any = None,
    ) -> list[Document]:
        return await run_in_executor(
            None, self._get_relevant_documents, query, run_manager=run_manager.get_sync(), k=k, where=where
        )


def _document(found: Recalled) -> Document:
    """The document's own metadata wins over a field of the same name, but `source` is always its id."""
    own = asdict(found)
    text, metadata = own.pop("text"), own.pop("metadata")
    return Document(
        text, id=f"{found.document}:{found.position}", metadata=own | metadata | {"source": found.document}
    )
