"""Rule sets as data: the printed game, variants, validation and packing."""
