#!/bin/sh
# A mock: it stands in for a merger of scans, and touches nothing.
echo "mock run: $0 $*"
