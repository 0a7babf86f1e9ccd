#!/usr/bin/env python
"""`python manage.py COMMAND` is the same as `keyco COMMAND`."""

from indexer.cli import main

if __name__ == "__main__":
    main()
