import pytest

pytest.register_assert_rewrite("wine")


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    from wine import running_prefix

    with running_prefix(tmp_path_factory.mktemp("wine")) as prefix:
        yield prefix


@pytest.fixture
def windows(prefix, tmp_path):
    from wine import Windows

    windows = Windows(prefix, tmp_path)
    yield windows
    windows.close()
