#!/usr/bin/env bash
source tests/support/test.sh
CANREACH=$CANREACH /usr/bin/python3 tests/cli/files.py
