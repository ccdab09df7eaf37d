"""What `balance` plays."""
