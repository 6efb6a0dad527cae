#!/bin/sh
# A mock: it stands in for a lister of links, and touches nothing.
echo "mock run: $0 $*"
