# Runs a line of a Makefile, and keeps this folder on PYTHONPATH where the Makefile sets that anew.
for line; do :; done
set --
hook=${0%/*}
export PYTHONPATH="$hook${PYTHONPATH:+:$PYTHONPATH}"
eval "$(printf '%s\n' "$line" | sed "s|PYTHONPATH=|&$hook:|g")"
