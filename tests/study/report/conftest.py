import pytest
from report_cases import AMPERSAND, SCRIPT, report, write_results


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """A study's folder with its report, and the contents that it was made from."""
    folder = tmp_path_factory.mktemp("results")
    contents = write_results(folder, ["base", AMPERSAND, f"_$a^${SCRIPT}"])
    report(folder, contents)
    return folder, contents
