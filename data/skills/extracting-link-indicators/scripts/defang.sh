#!/bin/sh
# A mock: it stands in for a defanger, and touches nothing.
echo "mock run: $0 $*"
