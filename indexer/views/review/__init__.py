"""The queue and the review page."""
