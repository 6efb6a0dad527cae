#!/bin/sh
# A mock: it stands in for a check of signatures, and touches nothing.
echo "mock run: $0 $*"
