"""The checks of the conformance kit, by subject. `domain.testing.conformance` puts them together."""

import pytest

# Before they are imported, so that a failed assertion shows its values.
pytest.register_assert_rewrite(
    *(f"{__name__}.{name}" for name in ("absence", "play", "secrets", "storage", "types"))
)
