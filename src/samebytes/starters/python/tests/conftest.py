import pytest


@pytest.fixture(autouse=True)
def no_key(monkeypatch):
    monkeypatch.delenv("SAMEBYTES_KEY", raising=False)
