import pytest


@pytest.fixture
def own_home(home, trained, tmp_path):
    """An empty workspace for a server of the test's own, with the run's cached models."""
    trained("supply-chain")
    (tmp_path / "models").symlink_to(home / "models", target_is_directory=True)
    return tmp_path
