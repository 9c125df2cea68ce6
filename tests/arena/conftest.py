from tests.analyze.in_process import estdata  # noqa: F401
from tests.support.browser import browser  # noqa: F401
from tests.support.label_studio import connection, label_studio, label_studio_env  # noqa: F401
