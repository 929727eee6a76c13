#!/usr/bin/env python3
from settings.cli import main

if __name__ == "__main__":
    main()
