#!/bin/sh
# A mock: it stands in for the sealing of an image, and touches nothing.
echo "mock run: $0 $*"
