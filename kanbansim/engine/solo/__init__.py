"""The solo game, against Lacerda and Turczi."""
