"""The experiments behind the strategy guide. `gifts.py` and `orders.py` hold their compiled code."""
