"""One module for each command, with a function of the same name, and the command's help as its docstring.

Only the module of the command that runs is imported.
"""
