"""The public calls, a module each, which check their options and then join the packages below.

`orders` holds the steps that `make`, `batch` and the studio share, and `batch_list` reads a batch's table.
"""
