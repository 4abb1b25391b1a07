import runpy
import traceback

from opsieve._errors import SetupError
from opsieve._isolation import isolated


def fails(*scripts):
    """Whether the scripts crash, time out, or raise an error that is no typo's."""

    def run():
        try:
            for script in scripts:
                runpy.run_path(str(script))
        except (AssertionError, RuntimeError, ValueError, IndexError):
            return True
        except AttributeError as error:
            return "/torch/" in str(traceback.extract_tb(error.__traceback__)[-1])
        return False

    try:
        return isolated(run, "the repro")
    except SetupError as error:
        return "ended with status" in str(error)
