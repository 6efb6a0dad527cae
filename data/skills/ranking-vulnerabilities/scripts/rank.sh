#!/bin/sh
# A mock: it stands in for a ranking of findings, and touches nothing.
echo "mock run: $0 $*"
