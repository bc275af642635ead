"""LangChain's own tests of a retriever, and what is particular to ours."""

import pytest
from langchain_tests.integration_tests import RetrieversIntegrationTests

from distgraph import NotFoundError
from distgraph.langchain import DistgraphRetriever


@pytest.fixture
def bees(memory):
    for year, place in enumerate(["roof", "orchard", "meadow", "garden"], 1990):
        memory.add(f"Bees live in the {place}.", place, metadata={"year": year})
    return memory


class TestStandard(RetrieversIntegrationTests):
    retriever_constructor = DistgraphRetriever
    retriever_query_example = "Where do bees live?"

    @pytest.fixture(autouse=True)
    def _learn(self, bees):
        self.memory = bees

    @property
    def retriever_constructor_params(self):
        return {"memory": self.memory, "k": 2}

    @pytest.fixture
    def retriever(self, bees):
        return DistgraphRetriever(memory=bees, k=2)


async def test_a_call_narrows_the_filter(bees):
    (found,) = await DistgraphRetriever(memory=bees, where="year<1992").ainvoke("bees", where="year>1990")
    assert (found.page_content, found.metadata["source"], found.metadata["year"]) == (
        "Bees live in the orchard.",
        "orchard",
        1991,
    )


def test_a_new_user_has_nothing_but_a_wrong_path_is_an_error(memory):
    assert DistgraphRetriever(memory=memory.named("new")).invoke("bees") == []
    with pytest.raises(ValueError, match="filter"):
        DistgraphRetriever(memory=memory, filter={"team": "y"})
    with pytest.raises(NotFoundError):
        DistgraphRetriever(memory=memory).invoke("bees")
