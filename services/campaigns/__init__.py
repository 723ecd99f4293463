"""What can be done with a campaign."""
