#!/bin/sh
# A mock: it stands in for a check of a seal, and touches nothing.
echo "mock run: $0 $*"
