#!/usr/bin/env python
from audit.cli import main

if __name__ == "__main__":
    main()
