"""What `review` and `advise` show."""
