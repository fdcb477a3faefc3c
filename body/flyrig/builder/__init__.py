"""Makes everything in `flyrig/assets` from two pinned wheels. Run it with `scripts/build-body`."""
