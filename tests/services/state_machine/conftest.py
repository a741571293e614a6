import pytest

_WITH_ASSERTS = "checks", "leaks", "machine", "scores", "winners", "world"
pytest.register_assert_rewrite(*(f"tests.services.state_machine.{name}" for name in _WITH_ASSERTS))
