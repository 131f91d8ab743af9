import pytest
from serving import Served


@pytest.fixture(scope="session")
def served(sotu, tmp_path_factory):
    """A real server with a data folder of its own, started with the speeches as a saved corpus."""
    folder = tmp_path_factory.mktemp("served")
    sotu.save(folder / "speeches.keyness")
    with Served(folder / "data", folder / "speeches.keyness") as server:
        yield server
