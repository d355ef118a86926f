"""The cases of speed.py, in a module for each family.

A side's process imports its module, perhaps beside release 0.1.0. So ordrum and the peers are
imported only inside functions.
"""
