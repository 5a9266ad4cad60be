"""The okey computer. `levels.py` names the module that plays each level."""
