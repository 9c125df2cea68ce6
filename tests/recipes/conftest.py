from tests.support.label_studio import connection, label_studio  # noqa: F401
from tests.words.resources import resources  # noqa: F401
