"""The log as data: ended tables as Parquet files."""
