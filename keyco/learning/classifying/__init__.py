"""Fitting a large domain's classifiers: the ridge regressions, and the latent factors."""
