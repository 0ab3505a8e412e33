import sys

from facepose.cli import main

sys.exit(main())
