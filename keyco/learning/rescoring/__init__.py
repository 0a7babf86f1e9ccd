"""A sentence encoder's part in the learned method: more keyphrases, and a last step of scoring."""
