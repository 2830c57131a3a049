"""Keeps every test away from the user's own cache and git settings, and makes property tests repeatable."""

import os
import signal

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.support")


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        # A CI service's variables name its own repository and commit, and a git hook's point git elsewhere.
        for name in [name for name in os.environ if name.startswith(("GIT_", "GITHUB_", "CI_"))]:
            patch.delenv(name)
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("user-cache")))
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
            patch.setenv(f"GIT_{role}_DATE", "2020-01-01T00:00:00Z")
        yield


def pytest_addoption(parser):
    parser.addoption(
        "--every-way", action="store_true", help="Run each browser test in every layout and way of loading."
    )


def pytest_configure():
    # A shell starts a background job with Ctrl-C ignored, which the commands under test would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
