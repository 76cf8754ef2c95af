import pytest

pytest.register_assert_rewrite("project")


@pytest.fixture
def project(tmp_path):
    from project import Project

    return Project(tmp_path)
