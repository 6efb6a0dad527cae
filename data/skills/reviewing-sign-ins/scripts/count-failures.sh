#!/bin/sh
# A mock: it stands in for a count of failures, and touches nothing.
echo "mock run: $0 $*"
