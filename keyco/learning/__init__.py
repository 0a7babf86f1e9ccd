"""A domain's model, and the learned method's steps: retrieval, features and the ranker."""
