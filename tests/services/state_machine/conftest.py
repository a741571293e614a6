import pytest

pytest.register_assert_rewrite(
    *(f"tests.services.state_machine.{name}" for name in ("checks", "machine", "scores", "world"))
)
