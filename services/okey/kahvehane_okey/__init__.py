"""The okey referee."""
