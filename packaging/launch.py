"""Where both of the bundle's programs start. Each is known by the name of its file."""

import sys
from pathlib import Path

if Path(sys.executable).stem == "refdesk-window":
    import refdesk_ui.app

    refdesk_ui.app.main()
else:
    import refdesk.cli

    refdesk.cli.main()
