from tests.web.conftest import visit  # noqa: F401 (a fixture)
