"""The totals behind the strategy guide."""
