"""Python runs this at each start, in the download for Windows only."""

import os
import sys

sys.dont_write_bytecode = True
# Another program may have pointed these at folders of its own.
os.environ.pop("NUMBA_CACHE_DIR", None)
os.environ.update(
    TCL_LIBRARY=os.path.join(sys.prefix, "tcl", "tcl8.6"),
    TK_LIBRARY=os.path.join(sys.prefix, "tcl", "tk8.6"),
)
