"""What a user keeps, what is cached for them, and the jobs that fill that cache."""
