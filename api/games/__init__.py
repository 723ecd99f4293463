"""What each of Vespers' own games adds to the API and the command line, in a folder named like its package.

Every module in such a folder's `routes/` holds routes, and every module in its `commands/` is a subcommand
of `vespers`. Its `demo.py` is its script for `vespers demo`. All three are optional.
"""
