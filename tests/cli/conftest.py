import pytest


@pytest.fixture
def no_training(monkeypatch, index):
    """Every build gets the shared model. Training takes seconds even for one name, and indexing takes none."""
    monkeypatch.setattr("alphaembed.jobs.build.train_model", lambda *arguments: index.model)
