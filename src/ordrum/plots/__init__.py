"""The figures that the report and the library share."""
