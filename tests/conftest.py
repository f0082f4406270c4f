import pytest


@pytest.fixture(scope="session")
def spark():
    """One Spark for all tests, started by the first that needs it. The pipeline joins it."""
    from searchlogs.store.spark import spark_session

    with spark_session() as session:
        yield session
