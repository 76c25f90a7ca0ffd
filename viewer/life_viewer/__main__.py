import sys

from life_viewer.cli import main

sys.exit(main())
