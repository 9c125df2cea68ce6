"""Whether Label Studio can be reached, for `estdata doctor`."""

from estdata.labelstudio.connection import connect
from estdata.review.projects import server_folder
from estdata.workspace import Workspace


def label_studio_state(workspace: Workspace) -> str:
    """Raises the same one-line errors that `review push` would."""
    return f"answers at {connect(server_folder(workspace)).url}"
