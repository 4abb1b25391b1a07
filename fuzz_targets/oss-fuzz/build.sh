#!/bin/bash -eu
exec .clusterfuzzlite/build.sh
