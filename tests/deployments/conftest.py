import pytest

from tests.deployments import images
from tests.support import s3


@pytest.fixture(scope="session")
async def real_images(pytestconfig):
    """Builds our image. True if those of others are the real ones, and false if they are stand-ins."""
    real = images.pull_on_host()
    reporter = pytestconfig.pluginmanager.get_plugin("terminalreporter")
    with pytestconfig.pluginmanager.get_plugin("capturemanager").global_and_fixture_disabled():
        reporter.write_line("Using the real images." if real else "No image can be pulled: using stand-ins.")
    await images.build(real)
    s3.weed()  # a machine has no way out to fetch it
    return real
