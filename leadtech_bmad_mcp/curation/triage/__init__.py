"""What to do with each pending lesson. Nothing here writes."""
