#!/usr/bin/env bash
# shellcheck source=tests/support/test.sh
source tests/support/test.sh

python3 -B tests/network/aws/crowded_estates.py "$CANREACH" "$scratch" "${CANREACH_SEEDS:-6}"
