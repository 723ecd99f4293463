"""What each of Vespers' own games adds to the API and the command line, in a folder named like its package.

Every module in such a folder's `routes/` holds routes, and every module in its `commands/` is a subcommand
of `vespers`. Every module in its `jobs/` is a kind of long job, whose `run` a worker calls in a process of
its own. Its `demo.py` is its script for `vespers demo`. All are optional.
"""
