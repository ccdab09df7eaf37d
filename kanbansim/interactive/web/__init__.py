"""The board in the browser, for `serve`. The pages hold no rules: they are sent a picture and the legal moves."""
