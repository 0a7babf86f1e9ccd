"""Keyphrases that indexed records probably lack: any keyphrase, or a concept that is new."""
