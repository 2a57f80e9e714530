import sys

from leadtech_bmad_mcp.cli.main import main

sys.exit(main())
