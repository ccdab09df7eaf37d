"""A person's game against bots, and its terminal. A folder named `play` would hide the call `kanbansim.play`."""
